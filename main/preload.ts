import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { PreloadApi, PreloadChannel, PreloadMessage } from '../app/model/messages.ts';

function send<Channel extends PreloadChannel>(
  channel: Channel,
  message: PreloadMessage<Channel>,
  ...ports: MessagePort[]
): void {
  ipcRenderer.postMessage(channel, message, ports);
}

function connect(): void {
  const { port1, port2 } = new MessageChannel();
  send('connect', {}, port1);
  window.postMessage('port', window.origin, [port2]);
}

/** Only a file that the user handed over has a path. One without is a picture from another program. */
async function open(files: File[]): Promise<void> {
  const paths = files.map((file) => webUtils.getPathForFile(file)).filter(Boolean);
  if (paths.length > 0) send('dropped', { paths });
  else send('pasted', { picture: files[0] && new Uint8Array(await files[0].arrayBuffer()) });
}

window.addEventListener('paste', ({ clipboardData, target }) => {
  const files = [...(clipboardData?.files ?? [])];
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (files.length > 0 || !isTyping) void open(files);
});

contextBridge.exposeInMainWorld('planescope', { connect, open } satisfies PreloadApi);
