import { contextBridge } from 'electron';

contextBridge.exposeInMainWorld('planescope', {});
