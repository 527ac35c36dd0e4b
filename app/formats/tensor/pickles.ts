// Loading a pickle runs whatever code it names, so these files are only ever recognised.
export const TORCH_FILE =
  'a PyTorch file, whose pickle could run code; save the tensors with safetensors.torch.save_file or numpy.save instead';
const PICKLE = 'a Python pickle, which could run code; save the arrays with numpy.save or numpy.savez instead';

/** Whether a file that starts so, read as Latin-1, is one. Raw samples may start with a protocol's two bytes alone. */
export const PICKLES: Record<string, (head: string) => boolean> = {
  [TORCH_FILE]: (head) => head.startsWith('\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19'),
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the format's own bytes
  [PICKLE]: (head) => /^\x80([\x04\x05]\x95.{4}\0{4}|[\x02\x03](c[\w.]+\n\w+\n|[}\]]q\0))/s.test(head),
};
