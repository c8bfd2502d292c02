import logo from './logo.svg';

const PAGES = { Map: '', Pools: 'pools/', Tiles: 'tiles/' };

/**
 * `<site-header page="Pools"></site-header>`: the brand and the links between pages.
 * Load it with a script tag. The package declares no side effects, so a bare import is dropped.
 */
class SiteHeader extends HTMLElement {
  connectedCallback(): void {
    const current = this.getAttribute('page');
    // Relative links let the site be served from any folder.
    const root = current === 'Map' ? './' : '../';

    const brand = link('framelane', root);
    brand.className = 'brand';
    brand.prepend(Object.assign(new Image(22, 22), { src: logo, alt: '' }));

    const nav = document.createElement('nav');
    for (const [name, path] of Object.entries(PAGES)) {
      const page = nav.appendChild(link(name, root + path));
      if (name === current) page.setAttribute('aria-current', 'page');
    }
    this.replaceChildren(brand, nav);
  }
}

function link(textContent: string, href: string): HTMLAnchorElement {
  return Object.assign(document.createElement('a'), { textContent, href });
}

customElements.define('site-header', SiteHeader);
