// The page's only way to the engine and the host.

import { errorOf } from '../../app/model/errors.ts';
import type {
  CallInput,
  CallName,
  CallResult,
  Events,
  HostMessage,
  PageMessage,
  PreloadApi,
  RequestName,
} from '../../app/model/messages.ts';
import type { Priority, QueryName } from '../../app/model/queries.ts';

const { planescope } = window as unknown as { planescope: PreloadApi };
const waiting = new Map<number, (reply: Extract<HostMessage, { id: number }>) => void>();
const events = new EventTarget();
let lastId = 0;

function receive({ data }: MessageEvent<HostMessage>): void {
  if ('event' in data) events.dispatchEvent(new CustomEvent(data.event, { detail: data.payload }));
  else waiting.get(data.id)?.(data);
}

let port: MessagePort | undefined;
const unsent: PageMessage[] = [];

/** Never waits, so that a drag's query has left before the page renders. */
function post(message: PageMessage): void {
  if (port) port.postMessage(message);
  else unsent.push(message);
}

window.addEventListener('message', function take({ source, ports: [given] }) {
  if (source !== window || !given) return;
  window.removeEventListener('message', take);
  port = given;
  port.onmessage = receive;
  for (const message of unsent.splice(0)) post(message);
});
planescope.connect();

export interface CallOptions {
  /** Aborting rejects at once, and the service drops the work. */
  signal?: AbortSignal | undefined;
  priority?: Priority | undefined;
}

const USUAL_PRIORITIES: Partial<Record<CallName, Priority>> = {
  describe: 'screen',
  render: 'screen',
  probe: 'screen',
  samples: 'screen',
  guessLayouts: 'background',
};

type Caller<Names extends CallName> = <Name extends Names>(
  name: Name,
  params: CallInput<Name>,
  options?: CallOptions,
) => Promise<CallResult<Name>>;

const call: Caller<CallName> = (name, params, { signal, priority = USUAL_PRIORITIES[name] } = {}) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = ++lastId;
    post({ id, name, params, priority });
    const cancel = (): void => {
      waiting.delete(id);
      post({ cancel: id });
      reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel, { once: true });
    waiting.set(id, (reply) => {
      waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
      if ('problem' in reply) reject(errorOf(reply.problem));
      else resolve(reply.result as CallResult<typeof name>);
    });
  });

/** Asks about images. It rejects with a `UserError`. */
export const query: Caller<QueryName> = call;

/** Asks for anything else. Subscribe to events before `start`, which lets them flow. */
export const request: Caller<RequestName> = call;

/** Gives the function that unsubscribes. */
export function on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  const handle = (event: Event): void => listener((event as CustomEvent<Events[Name]>).detail);
  events.addEventListener(name, handle);
  return () => events.removeEventListener(name, handle);
}

/** The host answers with the event `opened`. */
export function openDropped(files: FileList | File[]): void {
  planescope.open([...files]);
}

export function copyPicture(png: Blob): Promise<void> {
  return navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]);
}
