//! What was painted with biomes, for Tiled: a generated tileset, sprites as objects, and the rules as hidden layers.

use cartouche_formats::Colour;
use cartouche_formats::map::tiling::Rest;
use cartouche_formats::map::{BLANK, Cell, Facing, Grid, LayerId, Tile};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, Shelf, VOID, WATER};
use cartouche_runtime::noise::{self, Dice};
use cartouche_runtime::world::{self, walking_cost};
use glam::{DVec2, Vec2, Vec3, vec2};
use image::RgbaImage;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::export::Exporter;
use super::tilesets::picture_file;
use super::{cells, number, objects, table};

const VARIANTS: u32 = 3;
const COLUMNS: u32 = 12;
/// The pixels of a sprite's picture that a cell is wide.
const SPRITE_PIXELS: f64 = 128.0;
/// On a map with more cells, a covered cell gets one sprite.
const MOST_CELLS_FOR_GROVES: u32 = 128 * 128;

/// How a generated tile looks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Paint {
    Ground([Colour; 2], u32),
    /// Courses of stone or planks: their colour, and how many lie across a cell.
    Built(Colour, u32),
    /// A plain, translucent colour that stands for a value.
    Mark(Colour),
}

/// The tiles of one generated tileset, each with its properties as JSON.
type Swatches = IndexSet<(Paint, String)>;
/// Each sprite's variant, with its size in pixels.
type Sprites = IndexMap<(String, usize), (Value, DVec2)>;

fn ground_colours(art: &Art, biome: &str, ground: &str) -> Option<[Colour; 2]> {
    let own = art.biome(biome)?;
    let lighter = |Colour(channels): Colour| [Colour(channels), Colour(channels.map(|own| own.saturating_add(16)))];
    match ground {
        ROAD => Some(lighter(own.road)),
        WATER => Some(lighter(own.water)),
        DEEP_WATER => Some(lighter(own.deep_water)),
        _ => Some(art.ground(biome, ground)?.1.colours),
    }
}

impl Paint {
    /// `place` runs from 0 to 1 across the tile.
    fn at(self, place: Vec2, pixel: [u32; 2]) -> [u8; 4] {
        let rgb = |Colour(channels): Colour| Vec3::from(channels.map(f32::from));
        let speck = 0.96 + 0.08 * noise::lattice(pixel[0] as i32 / 2, pixel[1] as i32 / 2, 1).x;
        let colour = match self {
            Self::Ground([dark, light], variant) => {
                // Each variant is as the others at its edges, so that any two meet with no seam.
                let inside = ((0.5 - (place - 0.5).abs().max_element()) * 4.0).min(1.0);
                rgb(dark).lerp(rgb(light), 0.5 + (noise::smooth(place * 4.0, variant).x - 0.5) * inside) * speck
            }
            Self::Built(colour, courses) => {
                let (row, along) = (place.y * courses as f32, place.x * (6 - courses) as f32);
                let is_joint = row.fract() < 0.1 || (along + row.floor() * 0.5).fract() < 0.04;
                rgb(colour) * if is_joint { 0.62 } else { speck }
            }
            Self::Mark(Colour([red, green, blue])) => return [red, green, blue, 150],
        };
        [colour.x as u8, colour.y as u8, colour.z as u8, 255]
    }
}

impl Exporter<'_> {
    /// The layers that lie under the map's own tiles, and those over them.
    pub(super) fn scenery(&mut self) -> (Vec<Rest>, Vec<Rest>) {
        let (map, art) = (self.map, &self.build.art);
        let at = |layer: LayerId, cell: Cell| &**map.get(layer, cell);
        let is_painted = |layer: LayerId, plain: &str| !map.layer(layer).is_all(plain);
        let mut below: Vec<Rest> = Vec::new();
        if is_painted(LayerId::GROUND, VOID) {
            let key = |cell: Cell| {
                (
                    at(LayerId::BIOME, cell),
                    at(LayerId::GROUND, cell),
                    noise::hash(cell.x, cell.y, map.seed()) % VARIANTS,
                )
            };
            below.extend(self.generated("ground", true, key, |&(biome, ground, variant)| {
                Some((
                    Paint::Ground(ground_colours(art, biome, ground)?, variant),
                    json!({ "biome": biome, "ground": ground }),
                ))
            }));
        }
        if is_painted(LayerId::COVER, BLANK) {
            below.extend(self.generated(
                "built",
                true,
                |cell| (at(LayerId::BIOME, cell), at(LayerId::COVER, cell)),
                |&(biome, cover)| {
                    let (look, cliff) = (art.cover_look(biome, cover)?, art.biome(biome)?.cliff);
                    let courses = match look.shape.unwrap_or(art.cover(cover)?.shape) {
                        Shape::Deck | Shape::Fence => 5,
                        Shape::Masonry => 4,
                        Shape::Outcrop => 2,
                        _ => return None,
                    };
                    Some((Paint::Built(look.colour.unwrap_or(cliff), courses), json!({ "cover": cover })))
                },
            ));
        }
        let mut above = self.sprites();
        let is_ours = map.tiling.is_none();
        if is_ours || is_painted(LayerId::HEIGHT, "0") {
            above.extend(self.generated(
                "height",
                false,
                |cell| map.level(cell),
                |&level| Some((Paint::Mark(Colour([level * 36; 3])), json!({ "height": level }))),
            ));
        }
        if is_ours || is_painted(LayerId::PASSABLE, "yes") || is_painted(LayerId::COST, "auto") {
            above.extend(self.generated(
                "passable",
                false,
                |cell| walking_cost(map, art, cell),
                |cost| {
                    let colour = cost.map_or([210, 50, 40], |cost| [(cost.min(6) * 35) as u8, 190, 70]);
                    Some((
                        Paint::Mark(Colour(colour)),
                        json!({ "passable": cost.is_some(), "cost": cost.unwrap_or(0) }),
                    ))
                },
            ));
        }
        for (id, layer) in map.layers().filter(|(id, own)| {
            (*id == LayerId::REGION || !id.is_standard()) && own.sheet().is_none() && !own.is_all(BLANK)
        }) {
            above.extend(self.generated(
                layer.name(),
                false,
                |cell| (at(id, cell), layer.index(cell)),
                |&(value, index)| {
                    let [_, red, green, blue] = noise::hash(index as i32, 0, 0).to_be_bytes();
                    (value != BLANK).then(|| (Paint::Mark(Colour([red, green, blue])), json!({ "value": value })))
                },
            ));
        }
        (below, above)
    }

    /// A tile layer with a tileset of its own name. `swatch` gives the look and the properties of what `key` finds at a cell.
    fn generated<Key: std::hash::Hash + Eq>(
        &mut self,
        name: &str,
        is_shown: bool,
        key: impl Fn(Cell) -> Key,
        swatch: impl Fn(&Key) -> Option<(Paint, Value)>,
    ) -> Option<Rest> {
        let (mut known, mut swatches) = (std::collections::HashMap::<Key, Option<u32>>::new(), Swatches::new());
        let places = self.map.cells().map(|cell| {
            *known.entry(key(cell)).or_insert_with_key(|key| {
                swatch(key).map(|(paint, about)| swatches.insert_full((paint, about.to_string())).0 as u32)
            })
        });
        let places = Vec::from_iter(places);
        let first = (!swatches.is_empty()).then(|| self.add_swatches(name, &swatches))?;
        let mut layer = table(json!({ "name": name, "visible": is_shown }));
        layer.extend(self.tile_layer(places.into_iter().map(|place| place.map_or(0, |place| first + place)).collect()));
        Some(layer)
    }

    fn add_swatches(&mut self, name: &str, swatches: &Swatches) -> u32 {
        let ([width, height], count) =
            (self.tiling.tile.map(|side| u32::from(side).clamp(1, 512)), swatches.len() as u32);
        let (columns, grid, size) =
            (COLUMNS.max(count.isqrt()).min(count), self.map.grid(), vec2(width as f32, height as f32));
        let image = RgbaImage::from_fn(columns * width, count.div_ceil(columns) * height, |x, y| {
            let pixel = [x % width, y % height];
            let place = (Vec2::from(pixel.map(|own| own as f32)) + 0.5) / size;
            let (from_middle, side) = ((place - 0.5).abs() * size, f32::from(self.tiling.side));
            let is_inside = |along: usize| {
                let slope = (size[along] - side) / size[1 - along];
                from_middle[along] <= size[along] / 2.0 - from_middle[1 - along] * slope + 0.6
            };
            let is_inside = grid == Grid::Square || is_inside(usize::from(matches!(grid, Grid::HexRows(_))));
            let swatch = swatches.get_index((y / height * columns + x / width) as usize).filter(|_| is_inside);
            swatch.map_or([0; 4], |(paint, _)| paint.at(place, pixel)).into()
        });
        let file = format!("{}/{}.generated.png", self.tilesets.folder, crate::operations::slug(name));
        self.tilesets.files.insert(file.clone(), crate::export::png(image.clone()));
        let tiles = swatches.iter().enumerate().map(|(id, (_, about))| {
            let properties = table(serde_json::from_str(about).unwrap_or_default())
                .into_iter()
                .map(|(name, value)| objects::property(&name, value));
            json!({ "id": id, "properties": Vec::from_iter(properties) })
        });
        let room = columns * count.div_ceil(columns);
        let set = json!({
            "name": name, "tilewidth": width, "tileheight": height, "tilecount": room, "columns": columns,
            "image": file, "imagewidth": image.width(), "imageheight": image.height(), "tiles": Vec::from_iter(tiles),
        });
        self.tilesets.push(table(set), room)
    }

    /// One layer for the cover's sprites and the entities, which are sorted together from north to south, and one for markers.
    fn sprites(&mut self) -> Vec<Rest> {
        let (map, build, art, grid) = (self.map, self.build, &self.build.art, self.map.grid());
        let (mut sprites, mut standing, mut markers) = (Sprites::new(), Vec::<Rest>::new(), Vec::<Rest>::new());
        for cell in map.cells().take(if map.layer(LayerId::COVER).is_all(BLANK) { 0 } else { usize::MAX }) {
            let name = map.get(LayerId::COVER, cell);
            let Some((cover, look)) = art.cover(name).zip(art.cover_look(map.get(LayerId::BIOME, cell), name)) else {
                continue;
            };
            let (mut dice, count) = (
                Dice::new(cell, map.seed(), 9),
                if map.width() * map.height() > MOST_CELLS_FOR_GROVES { 1 } else { cover.count.min(3) },
            );
            for _ in 0..count {
                let Some(sprite) = look.sprites.get(dice.index(look.sprites.len())) else { continue };
                let figure = (sprite.as_str(), dice.number(), dice.between(0.85, 1.1));
                let foot = grid.centre(cell) + dice.offset(0.32) + vec2(0.0, 0.15);
                standing.extend(
                    self.stand(&mut sprites, figure, foot, 0.0)
                        .map(|own| own.into_iter().chain([("type".into(), (**name).into())]).collect()),
                );
            }
        }
        for (id, entity) in map.entities().filter(|(_, entity)| entity.object.is_none()) {
            let (figure, mut own) =
                (world::figure_of(&build.project, art, map, id, entity), objects::described(entity));
            let more = [("id", json!(id)), ("facing", json!(entity.facing))]
                .map(|(name, value)| objects::property(&format!("cartouche-{name}"), value).into());
            own.entry("properties")
                .or_insert(json!([]))
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.extend(more.clone()));
            let drawn = (!world::is_marker(art, entity)).then(|| {
                self.stand(
                    &mut sprites,
                    (&figure.sprite, figure.variant, figure.size),
                    figure.position,
                    figure.rotation,
                )
            });
            if let Some(mut place) = drawn.flatten() {
                let flip = Tile { horizontal: entity.facing == Facing::West, ..Tile::default() };
                place["gid"] =
                    (place["gid"].as_u64().unwrap_or(0) | u64::from(cells::flips(&flip, Grid::Square))).into();
                standing.push(own.into_iter().chain(place).collect());
            } else {
                let at = (self.tiling.pixels_from_world(grid, figure.position.as_dvec2()) - self.shift).round();
                markers.push(
                    own.into_iter()
                        .chain(table(json!({ "x": number(at.x), "y": number(at.y), "point": true })))
                        .collect(),
                );
            }
        }
        if !sprites.is_empty() {
            let (largest, count) =
                (sprites.values().fold(DVec2::ONE, |most, (_, size)| most.max(*size)).as_uvec2(), sprites.len() as u32);
            let tiles = Vec::from_iter(sprites.into_values().map(|(tile, _)| tile));
            let first = self.tilesets.push(table(json!({ "name": "sprites", "tilewidth": largest.x, "tileheight": largest.y, "tilecount": count, "tiles": tiles })), count);
            standing
                .iter_mut()
                .for_each(|own| own["gid"] = (own["gid"].as_u64().unwrap_or(0) + u64::from(first)).into());
        }
        standing.iter_mut().chain(&mut markers).for_each(objects::complete);
        let layers =
            [("sprites", standing), ("markers", markers)].into_iter().filter(|(_, objects)| !objects.is_empty());
        layers
            .map(|(name, objects)| table(json!({ "type": "objectgroup", "name": name, "objects": objects })))
            .collect()
    }

    /// The place of a sprite's object. Its `gid` counts from the first of `sprites`.
    fn stand(
        &mut self,
        sprites: &mut Sprites,
        (name, lot, size): (&str, u32, f32),
        foot: Vec2,
        degrees: f32,
    ) -> Option<Rest> {
        let (art, grid) = (&self.build.art, self.map.grid());
        let variants = art.variants(Shelf::Sprites, name);
        let key = (name.to_owned(), (lot as usize).checked_rem(variants.len())?);
        if !sprites.contains_key(&key) {
            let (bytes, [width, height]) = picture_file(&variants[key.1])?;
            let file = format!("{}/{}.{}.sprite.png", self.tilesets.folder, crate::operations::slug(name), key.1 + 1);
            let tile =
                json!({ "id": sprites.len(), "type": name, "image": file, "imagewidth": width, "imageheight": height });
            self.tilesets.files.insert(file, bytes);
            sprites.insert(key.clone(), (tile, DVec2::new(width.into(), height.into())));
        }
        let ((index, _, (_, pixels)), sprite) = (sprites.get_full(&key)?, art.sprite(name));
        let size = *pixels * f64::from(sprite.scale * size) / SPRITE_PIXELS / self.tiling.scale(grid).x;
        let to_corner = DVec2::from_angle(f64::from(degrees).to_radians())
            .rotate((DVec2::Y - Vec2::from(sprite.anchor).as_dvec2()) * size);
        let corner = self.tiling.pixels_from_world(grid, foot.as_dvec2()) + to_corner - self.shift;
        let [x, y, width, height, rotation] =
            [corner.x, corner.y, size.x, size.y, degrees.into()].map(|own| number((own * 4.0).round() / 4.0));
        Some(table(json!({ "gid": index, "x": x, "y": y, "width": width, "height": height, "rotation": rotation })))
    }
}
