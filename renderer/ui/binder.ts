/** The props that tie a control to one setting. */
export function binder<Settings>(
  settings: Settings,
  change: (settings: Partial<Settings>) => void,
): <Key extends keyof Settings>(key: Key) => { value: Settings[Key]; onChange(value: Settings[Key]): void } {
  return (key) => ({
    value: settings[key],
    onChange: (value) => change({ [key]: value } as unknown as Partial<Settings>),
  });
}
