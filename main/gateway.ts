// The one way in from the page. It checks who sent a message, its shape, and every file that it names.
import { type IpcMainEvent, ipcMain, type MessagePortMain, type WebContents } from 'electron';
import { parse, problemOf } from '../app/model/errors.ts';
import {
  type Call,
  type CallName,
  type CallResult,
  callSchemas,
  type Events,
  type HostMessage,
  type PreloadChannel,
  type PreloadMessage,
  pageMessageSchema,
  preloadSchemas,
} from '../app/model/messages.ts';
import { type Frame, freePixels } from '../app/model/queries.ts';
import { checkGranted } from './grants.ts';
import { PAGE_URL } from './page.ts';

type Handler<Name extends CallName> = (
  params: Call<Name>,
  signal: AbortSignal,
) => CallResult<Name> | Promise<CallResult<Name>>;
export type Handlers<Names extends CallName = CallName> = { [Name in Names]: Handler<Name> };

/** The port of a page that has asked to `start`. Events wait until there is one. */
let listener: MessagePortMain | undefined;
const heldEvents: HostMessage[] = [];

export function emit<Name extends keyof Events>(event: Name, payload: Events[Name]): void {
  if (listener) listener.postMessage({ event, payload });
  else heldEvents.push({ event, payload });
}

/** For work that no call waits for. */
export function showFailure(error: unknown): void {
  emit('notice', problemOf(error));
}

async function answer(handlers: Handlers, name: CallName, params: unknown, signal: AbortSignal): Promise<unknown> {
  const valid = parse(callSchemas[name], params);
  checkGranted(valid);
  return (handlers[name] as Handler<CallName>)(valid, signal);
}

function serve(port: MessagePortMain, handlers: Handlers): void {
  const running = new Map<number, AbortController>();
  port.on('message', async ({ data }) => {
    const message = pageMessageSchema.safeParse(data).data;
    if (!message) return;
    if ('cancel' in message) return running.get(message.cancel)?.abort();

    const { id, name, params } = message;
    const controller = new AbortController();
    running.set(id, controller);
    const reply = await answer(handlers, name, params, controller.signal).then(
      (result): HostMessage => ({ id, result }),
      (error): HostMessage => ({ id, problem: problemOf(error) }),
    );
    running.delete(id);
    if (controller.signal.aborted) return;
    port.postMessage(reply);
    if (name === 'render' && 'result' in reply) freePixels(reply.result as Frame);
    if (name === 'start') {
      listener = port;
      for (const event of heldEvents.splice(0)) port.postMessage(event);
    }
  });
  port.on('close', () => {
    for (const controller of running.values()) controller.abort();
    if (listener === port) listener = undefined;
  });
  port.start();
}

export function onPreload<Channel extends PreloadChannel>(
  page: WebContents,
  channel: Channel,
  handle: (message: PreloadMessage<Channel>, event: IpcMainEvent) => unknown,
): void {
  ipcMain.on(channel, async (event, message: unknown) => {
    if (event.sender !== page || event.senderFrame !== page.mainFrame || event.senderFrame.url !== PAGE_URL) return;
    try {
      await handle(parse(preloadSchemas[channel], message) as PreloadMessage<Channel>, event);
    } catch (error) {
      showFailure(error);
    }
  });
}

export function openGateway(page: WebContents, handlers: Handlers): void {
  onPreload(page, 'connect', (_message, { ports: [port] }) => port && serve(port, handlers));
}
