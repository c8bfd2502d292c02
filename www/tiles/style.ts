/** What is drawn of a tile, and how, from the bottom up. */

/** Coordinates and widths are in units of which a tile's side has this many. */
export const EXTENT = 4096;

export interface Rule {
  layer: string;
  /** The values of a feature's `class` that the rule takes. Default: every feature. */
  classes?: string[];
  color: string;
  /** Strokes with this width. Default: fills. */
  width?: number;
}

export const LAND = '#111927';

export const RULES: Rule[] = [
  { layer: 'landcover', classes: ['wood', 'scrub'], color: '#11252a' },
  { layer: 'landcover', classes: ['snow'], color: '#3d4f6b' },
  { layer: 'landuse', classes: ['park', 'wood', 'grass', 'cemetery', 'pitch'], color: '#143332' },
  { layer: 'landuse', classes: ['glacier'], color: '#4a6485' },
  { layer: 'hillshade', classes: ['shadow'], color: '#02050c38' },
  { layer: 'hillshade', classes: ['highlight'], color: '#b9d3ff1c' },
  { layer: 'contour', color: '#8fb0dd1a', width: 8 },
  { layer: 'waterway', color: '#1b4a75', width: 14 },
  { layer: 'water', color: '#153c61' },
  { layer: 'aeroway', color: '#33405a', width: 16 },
  { layer: 'road', classes: ['street', 'street_limited', 'track'], color: '#2f3c55', width: 10 },
  { layer: 'road', classes: ['major_rail'], color: '#584f7a', width: 12 },
  { layer: 'road', classes: ['tertiary', 'secondary', 'link'], color: '#4e6080', width: 16 },
  { layer: 'road', classes: ['primary', 'trunk'], color: '#8294b5', width: 22 },
  { layer: 'road', classes: ['motorway', 'motorway_link'], color: '#d6ab6e', width: 26 },
];

/** The height of a place's name, by the place's `type`. Other places go unnamed. */
export const LABEL_SIZES: Record<string, number | undefined> = {
  city: 310,
  town: 250,
  village: 220,
};
