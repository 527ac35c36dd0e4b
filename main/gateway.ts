// Takes messages from the window's own page and no other, and hands its port to the service.

import { type IpcMainEvent, ipcMain, type MessagePortMain, type WebContents } from 'electron';
import { parse } from '../app/model/errors.ts';
import { type PreloadChannel, type PreloadMessage, preloadSchemas } from '../app/model/messages.ts';
import { type Frame, freePixels } from '../app/model/queries.ts';
import type { Client } from '../app/service/client.ts';
import { serve } from '../app/service/connection.ts';
import { open, openPasted } from '../app/service/opening.ts';
import { PAGE_URL } from './page.ts';

const isFrame = (result: unknown): result is Frame => (result as Partial<Frame> | null)?.pixels instanceof Uint8Array;

function servePort(client: Client, port: MessagePortMain): void {
  serve(client, {
    post(message) {
      port.postMessage(message);
      if ('result' in message && isFrame(message.result)) freePixels(message.result);
    },
    onMessage: (listener) => port.on('message', ({ data }) => listener(data)),
    onClose: (listener) => port.on('close', listener),
  });
  port.start();
}

export function openGateway(page: WebContents, client: Client): void {
  function on<Channel extends PreloadChannel>(
    channel: Channel,
    handle: (message: PreloadMessage<Channel>, event: IpcMainEvent) => unknown,
  ): void {
    ipcMain.on(channel, async (event, message: unknown) => {
      if (event.sender !== page || event.senderFrame !== page.mainFrame || event.senderFrame.url !== PAGE_URL) return;
      try {
        await handle(parse(preloadSchemas[channel], message) as PreloadMessage<Channel>, event);
      } catch (error) {
        client.showFailure(error);
      }
    });
  }
  on('connect', (_message, { ports: [port] }) => port && servePort(client, port));
  on('dropped', (request) => open(client, request));
  on('pasted', ({ picture }) => openPasted(client, picture));
}
