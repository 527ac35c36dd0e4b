// The one way in from a page.
import { parse, problemOf } from '../model/errors.ts';
import { type CallName, callSchemas, type HostMessage, pageMessageSchema } from '../model/messages.ts';
import type { Handler, Urgency } from './calls.ts';
import type { Client } from './client.ts';
import { HANDLERS } from './handlers.ts';
import type { Transport } from './host.ts';

async function answer(client: Client, name: CallName, params: unknown, urgency: Urgency): Promise<unknown> {
  return (HANDLERS[name] as Handler<CallName>)(client, parse(callSchemas[name], params), urgency);
}

/** Answers the calls that arrive, until the transport or the client closes. Events follow the page that asks to `start`. */
export function serve(client: Client, transport: Transport): void {
  const running = new Map<number, AbortController>();
  const end = (): void => {
    for (const controller of running.values()) controller.abort();
    client.stopListening(transport);
    client.closed.removeEventListener('abort', end);
  };
  transport.onClose(end);
  client.closed.addEventListener('abort', end);

  transport.onMessage(async (data) => {
    const message = pageMessageSchema.safeParse(data).data;
    if (!message || client.closed.aborted) return;
    if ('cancel' in message) return running.get(message.cancel)?.abort();

    const { id, name, params, priority } = message;
    const controller = new AbortController();
    running.set(id, controller);
    const reply = await answer(client, name, params, { signal: controller.signal, priority }).then(
      (result): HostMessage => ({ id, result }),
      (error): HostMessage => ({ id, problem: problemOf(error) }),
    );
    running.delete(id);
    if (controller.signal.aborted) return;
    transport.post(reply);
    if (name === 'start') client.listen(transport);
  });
}
