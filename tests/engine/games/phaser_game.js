// A Phaser game with a player who runs and jumps. Its physics are stepped by hand.

/** Calls `play` with a scene, and shows the text that it gives. */
function startGame(play) {
  new Phaser.Game({
    type: Phaser.HEADLESS,
    banner: false,
    audio: { noAudio: true },
    physics: { default: "arcade" },
    scene: {
      create() {
        document.querySelector("pre").textContent = play(this);
        this.game.destroy(true);
      },
    },
  });
}

function replayAll(scene, levels) {
  return JSON.stringify(
    levels.map((level) => {
      const terrain = buildTerrain(scene, level);
      const played = level.runs.map((run) => {
        const runner = new Runner(scene, terrain, level.player, run.start);
        const rows = run.inputs.map((keys) => runner.tick(...keys));
        runner.destroy();
        return rows;
      });
      for (const part of terrain) part.destroy();
      return played;
    }),
  );
}

/** A tilemap layer of solids, one of one-ways, and a static body for each object. */
function buildTerrain(scene, { bounds, tile, walls, parts, player }) {
  const [left, top, right, bottom] = bounds;
  const walled = ["left", "right", "top", "bottom"].map((side) => side in walls);
  scene.physics.world.setBounds(left, top, right - left, bottom - top, ...walled);
  scene.physics.world.TILE_BIAS = player.tile_bias;
  const layers = [false, true].map((isOneWay) => {
    const data = Array.from({ length: bottom / tile[1] }, () => Array(right / tile[0]).fill(-1));
    for (const { cell, one_way } of parts) {
      if (cell && one_way === isOneWay) data[cell[1]][cell[0]] = 0;
    }
    const map = scene.make.tilemap({ data, tileWidth: tile[0], tileHeight: tile[1] });
    const layer = map.createLayer(0, []).setCollision(0);
    if (isOneWay) layer.forEachTile((it) => it.index === 0 && it.setCollision(false, false, true, false));
    return layer;
  });
  const objects = parts.filter((part) => !part.cell).map(({ polygons, one_way }) => {
    const box = Phaser.Geom.Rectangle.FromPoints(polygons.flat());
    const zone = scene.add.zone(box.centerX, box.centerY, box.width, box.height);
    const sides = scene.physics.add.existing(zone, true).body.checkCollision;
    sides.left = sides.right = sides.down = !one_way;
    return zone;
  });
  return [...layers, ...objects];
}

class Runner {
  constructor(scene, terrain, numbers, [x, y]) {
    const { width, height } = numbers;
    this.sprite = scene.physics.add.existing(scene.add.zone(x, y - height / 2, width, height));
    this.sprite.body.setCollideWorldBounds(true);
    this.colliders = terrain.map((part) => scene.physics.add.collider(this.sprite, part));
    this.world = scene.physics.world;
    this.numbers = numbers;
    this.grace = 0;
    this.airJumps = 0;
    this.canCut = false;
  }

  tick(move, pressed, released) {
    const { numbers, world } = this;
    const { body } = this.sprite;
    const { velocity } = body;
    if (body.onFloor()) [this.grace, this.airJumps] = [numbers.coyote_ticks + 1, 0];
    if (pressed && (this.grace > 0 || this.airJumps + 1 < numbers.jump_speeds.length)) {
      this.airJumps += this.grace > 0 ? 0 : 1;
      velocity.y = -numbers.jump_speeds[this.airJumps];
      this.grace = 0;
      this.canCut = true;
    }
    this.grace -= 1;
    if (released && this.canCut && velocity.y < 0) {
      velocity.y *= numbers.release_cut;
      this.canCut = false;
    }
    const inAir = !body.onFloor() || velocity.y < 0;
    const [speed, accelerate, decelerate, turn] = numbers.steering[Number(inAir)];
    const rate = move === 0 ? decelerate : move * velocity.x < 0 ? turn : accelerate;
    velocity.x = Phaser.Math.Clamp(move * speed, velocity.x - rate, velocity.x + rate);
    body.setGravityY(velocity.y < 0 ? numbers.rise_gravity : numbers.fall_gravity);
    body.setMaxVelocityY(velocity.y < 0 ? 1e9 : numbers.max_fall_speed);
    world.update(0, 1000 * (1 / world.fps));
    world.postUpdate();
    return [body.x + body.width / 2, body.bottom, Number(body.onFloor())];
  }

  destroy() {
    for (const collider of this.colliders) collider.destroy();
    this.sprite.destroy();
    this.world.colliders.update();
    this.world.postUpdate();
  }
}
