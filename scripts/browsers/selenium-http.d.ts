// Node's ESM loader needs the file's full name, but the types are published under its folder's.
declare module 'selenium-webdriver/http/index.js' {
  export * from 'selenium-webdriver/http';
}
