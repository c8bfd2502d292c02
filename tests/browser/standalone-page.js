import { build } from 'esbuild';

/** A page that needs no other file, and so runs a program in a sandboxed frame or from `file:`. */
export async function standalonePage(program, policy = '') {
  const { outputFiles } = await build({
    stdin: { contents: program, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
  });
  const script = outputFiles[0].text.replaceAll('<!--', '\\x3c!--');
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script>${script}</script>`;
}

/** What the page first posts to its parent. */
export function runSandboxed(page, srcdoc) {
  return page.evaluate((srcdoc) => {
    const frame = document.createElement('iframe');
    document.body.append(Object.assign(frame, { sandbox: 'allow-scripts', srcdoc }));
    return new Promise((resolve) => addEventListener('message', ({ data }) => resolve(data)));
  }, srcdoc);
}
