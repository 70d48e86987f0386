"""An Arcade game with a player who runs and jumps. It has no window, and its y runs up."""

import json
import sys
from pathlib import Path

RATE = 60


def replay_all(path):
    played = []
    for scene in json.loads(Path(path).read_text()):
        game = Game(scene)
        played.append([game.replay(run) for run in scene["runs"]])
    json.dump(played, sys.stdout)


class Game:
    def __init__(self, scene):
        import arcade  # only the process that plays has it

        self.numbers = numbers = scene["player"]
        self.scaling, self.bottom = numbers["scaling"], scene["bounds"][3]
        cell = int(2 * scene["tile"][0] * self.scaling)
        walls = arcade.SpriteList(use_spatial_hash=True, spatial_hash_cell_size=cell, lazy=True)
        borders = arcade.SpriteList(lazy=True)
        terrain = [points for part in scene["parts"] for points in part["polygons"]]
        for sprites, polygons in ((walls, terrain), (borders, scene["walls"].values())):
            for points in polygons:
                xs, ys = zip(*(self.in_game(*point) for point in points), strict=True)
                x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
                wall = arcade.SpriteSolidColor(max(xs) - min(xs), max(ys) - min(ys), x, y)
                corners = [(a - x, b - y) for a, b in zip(xs, ys, strict=True)]
                wall.hit_box = arcade.hitbox.RotatableHitBox(corners, position=(x, y))
                sprites.append(wall)
        size = numbers["width"] * self.scaling, numbers["height"] * self.scaling
        self.player = arcade.SpriteSolidColor(*size)
        self.engine = arcade.PhysicsEnginePlatformer(self.player, walls=[walls, borders])
        self.grace = self.air_jumps = self.on_floor = self.can_cut = 0

    def in_game(self, x, y):
        return x * self.scaling, (self.bottom - y) * self.scaling

    def per_update(self, speed):
        return speed * self.scaling / RATE

    def replay(self, run):
        x, y = run["start"]
        self.player.position = self.in_game(x, y - self.numbers["height"] / 2)
        self.player.velocity = 0, 0
        self.grace = self.air_jumps = 0
        self.on_floor = self.engine.can_jump(1.25)
        return [self.tick(*keys) for keys in run["inputs"]]

    def tick(self, move, pressed, released):
        numbers, player, engine = self.numbers, self.player, self.engine
        if engine.can_jump(numbers["y_distance"]):
            is_renewed = player.change_y <= 0 or numbers["coyote_while_rising"]
            self.grace = numbers["coyote_ticks"] + 1 if is_renewed else max(self.grace, 1)
            self.air_jumps = 0
        if pressed and (self.grace > 0 or self.air_jumps + 1 < len(numbers["jump_speeds"])):
            self.air_jumps += self.grace <= 0
            player.change_y, self.grace = self.per_update(numbers["jump_speeds"][self.air_jumps]), 0
            self.can_cut = True
        self.grace -= 1
        if released and self.can_cut and player.change_y > 0:
            player.change_y, self.can_cut = player.change_y * numbers["release_cut"], False
        rates = numbers["steering"][not self.on_floor or player.change_y > 0]
        speed, accelerate, decelerate, turn = map(self.per_update, rates)
        rate = decelerate if move == 0 else turn if move * player.change_x < 0 else accelerate
        player.change_x = min(max(move * speed, player.change_x - rate), player.change_x + rate)
        gravity = numbers["rise_gravity" if player.change_y > 0 else "fall_gravity"]
        engine.gravity_constant = pull = self.per_update(gravity) / RATE
        player.change_y = max(player.change_y, pull - self.per_update(numbers["max_fall_speed"]))
        was_falling = player.change_y < pull
        engine.update()
        self.on_floor = was_falling and player.change_y == 0 and engine.can_jump(1.25)
        feet = self.bottom - player.center_y / self.scaling + numbers["height"] / 2
        return player.center_x / self.scaling, feet, int(self.on_floor)
