// Puts together the pictures that Python drew. recording/frames.py says how they are kept.
async function expand(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

class Frames {
  static async of(about, links) {
    const frames = Object.assign(new Frames(), about, { links, sheets: [] });
    const tiles = new Uint32Array(await (await expand(about.codes)).arrayBuffer());
    const perFrame = about.places.length;
    let nextNew = 1;
    for (let i = 0; i < tiles.length; i++) {
      if (tiles[i] === 0) tiles[i] = i < perFrame ? 0 : tiles[i - perFrame];
      else tiles[i] = tiles[i] === 1 ? nextNew++ : tiles[i] - 2;
    }
    frames.tiles = tiles;
    frames.canvas = Object.assign(document.createElement("canvas"), { width: 0, ariaHidden: "true" });
    return frames;
  }

  // A sheet is loaded once, and is kept decoded so that no move waits for it.
  load(number) {
    const sheet = (this.sheets[number] ??= {});
    return (sheet.loading ??= new Promise((resolve, reject) => {
      const image = Object.assign(new Image(), { src: this.links[number], onerror: reject });
      image.onload = () => resolve(createImageBitmap(image));
    }).then(
      (bitmap) => (sheet.bitmap = bitmap),
      (error) => {
        sheet.loading = null;
        throw error;
      },
    ));
  }

  async loadAll() {
    const sheets = this.sheets;
    for (let number = 0; number < this.links.length && sheets === this.sheets; number++) await this.load(number);
  }

  release() {
    this.sheets.forEach((sheet) => sheet.bitmap?.close());
    this.sheets = [];
  }

  tilesOf(frame) {
    return this.tiles.subarray(frame * this.places.length, (frame + 1) * this.places.length);
  }

  sheetOf(tile) {
    return Math.ceil(tile / this.tiles_per_sheet);
  }

  missingSheets(frame) {
    const needed = new Set([0]);
    for (const tile of this.tilesOf(frame)) needed.add(this.sheetOf(tile));
    return [...needed].filter((number) => !this.sheets[number]?.bitmap);
  }

  // Only the tiles that differ from those on the canvas are painted.
  paint(frame) {
    const context = this.canvas.getContext("2d");
    const side = this.side;
    if (!this.painted) {
      const first = this.sheets[0].bitmap;
      Object.assign(this.canvas, { width: first.width, height: first.height });
      context.drawImage(first, 0, 0);
      this.painted = new Uint32Array(this.places.length);
    }
    const tiles = this.tilesOf(frame);
    const corner = (place, across) => [(place % across) * side, Math.floor(place / across) * side];
    tiles.forEach((tile, i) => {
      if (tile === this.painted[i]) return;
      const to = corner(this.places[i], this.tiles_across);
      const from = tile ? corner((tile - 1) % this.tiles_per_sheet, this.sheet_tiles_across) : to;
      context.drawImage(this.sheets[this.sheetOf(tile)].bitmap, ...from, side, side, ...to, side, side);
    });
    this.painted = tiles;
  }
}
