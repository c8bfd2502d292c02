import {
  BackSide,
  Color,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  type Texture,
} from 'three';
import { LAND } from '../../tiles/style.ts';
import type { Pixels } from './worker.ts';

/** Face down, and drawn from behind: that puts an image's first row in the north. */
const SQUARE = new PlaneGeometry().rotateX(Math.PI / 2);

/** The style is made for cities, and leaves mountains too dark. */
const EXPOSURE = new Color(3, 3, 3);

/** A square of the ground, blank until it has its texture. */
export class Tile extends Mesh<PlaneGeometry, MeshBasicMaterial> {
  constructor(readonly url: string) {
    super(SQUARE, new MeshBasicMaterial({ color: LAND, side: BackSide }));
  }

  /** Returns the new texture. Unless it is uploaded now, the next render will do that. */
  setImage({ data, width, height }: Pixels): Texture {
    const map = new DataTexture(data, width, height);
    map.colorSpace = SRGBColorSpace;
    map.magFilter = LinearFilter;
    map.minFilter = LinearMipmapLinearFilter;
    map.generateMipmaps = true;
    map.anisotropy = 4;
    map.needsUpdate = true;
    this.material.dispose();
    this.material = new MeshBasicMaterial({ map, color: EXPOSURE, side: BackSide });
    return map;
  }
}
