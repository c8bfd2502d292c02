/** A typeface that never arrives is no reason not to start. */
const PATIENCE = 3000;

async function loaded(): Promise<void> {
  if (document.readyState !== 'complete') await new Promise((go) => addEventListener('load', go));
  await document.fonts.ready;
}

/** Resolves once the stylesheets and the typeface are in, or have taken too long. */
export function pageReady(): Promise<void> {
  return Promise.race([loaded(), new Promise<void>((go) => setTimeout(go, PATIENCE))]);
}
