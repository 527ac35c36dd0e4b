export const themeValue = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);
