/** The command lines of headless browsers, for every kind of test and the benchmark. */

export const isRoot = process.getuid?.() === 0;

export const browserArguments = {
  chromium: [
    '--headless',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    // Chromium refuses to start as root with its sandbox on.
    ...(isRoot ? ['--no-sandbox'] : []),
  ],
  firefox: ['-headless'],
};
