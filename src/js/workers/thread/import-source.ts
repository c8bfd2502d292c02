export function importUrl(url: string): Promise<unknown> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url);
}

export function importAsData(source: string): Promise<unknown> {
  return importUrl(`data:text/javascript,${encodeURIComponent(source)}`);
}
