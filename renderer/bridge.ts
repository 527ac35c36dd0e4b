// The page's only way to the engine and the host.
import type {
  CallInput,
  CallName,
  CallResult,
  Events,
  HostMessage,
  PageMessage,
  PreloadApi,
  RequestName,
} from '../app/model/messages.ts';
import type { QueryName } from '../app/model/queries.ts';
import { inWindowWords } from './view/wording.ts';

const { planescope } = window as unknown as { planescope: PreloadApi };
const waiting = new Map<number, (reply: Extract<HostMessage, { id: number }>) => void>();
const events = new EventTarget();
let lastId = 0;

function receive({ data }: MessageEvent<HostMessage>): void {
  if ('event' in data) events.dispatchEvent(new CustomEvent(data.event, { detail: data.payload }));
  else waiting.get(data.id)?.(data);
}

const connection = new Promise<MessagePort>((resolve) => {
  window.addEventListener('message', function take({ source, ports: [port] }) {
    if (source !== window || !port) return;
    window.removeEventListener('message', take);
    port.onmessage = receive;
    resolve(port);
  });
  planescope.connect();
});

async function call<Name extends CallName>(
  name: Name,
  params: CallInput<Name>,
  signal?: AbortSignal,
): Promise<CallResult<Name>> {
  const port = await connection;
  signal?.throwIfAborted();
  const id = ++lastId;
  port.postMessage({ id, name, params } satisfies PageMessage);
  return new Promise((resolve, reject) => {
    const cancel = (): void => {
      waiting.delete(id);
      port.postMessage({ cancel: id } satisfies PageMessage);
      reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel, { once: true });
    waiting.set(id, (reply) => {
      waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
      if ('error' in reply) reject(new Error(inWindowWords(reply.error)));
      else resolve(reply.result as CallResult<Name>);
    });
  });
}

/** Asks the engine. Aborting rejects at once, and the engine drops the work. */
export const query: <Name extends QueryName>(
  name: Name,
  params: CallInput<Name>,
  signal?: AbortSignal,
) => Promise<CallResult<Name>> = call;

/** Asks the host. Subscribe to events before `start`, which lets them flow. */
export const request: <Name extends RequestName>(
  name: Name,
  params: CallInput<Name>,
  signal?: AbortSignal,
) => Promise<CallResult<Name>> = call;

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
