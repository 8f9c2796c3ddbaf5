//! A value for each cell of a map, and the noise that such values are made from.

use std::ops::{Index, IndexMut};

use cartouche_formats::map::{Cell, Map};
use glam::{Vec2, Vec4};

use crate::noise;

#[derive(Clone)]
pub struct Field<T> {
    width: usize,
    values: Vec<T>,
}

impl<T> Field<T> {
    pub fn new(map: &Map, value: impl FnMut(Cell) -> T) -> Self {
        Self { width: map.width() as usize, values: map.cells().map(value).collect() }
    }
}

impl Field<f32> {
    /// The value that this share of the cells lie below, judged by a sample of them.
    pub fn quantile(&self, share: f32) -> f32 {
        let mut sample: Vec<f32> = self.values.iter().copied().step_by((self.values.len() / 20_011) | 1).collect();
        sample.sort_by(f32::total_cmp);
        match share {
            ..=0.0 => f32::MIN,
            _ => sample[((sample.len() as f32 * share) as usize).min(sample.len() - 1)],
        }
    }
}

impl Field<u8> {
    /// The steps from each cell to the nearest that `is_source`, up to `most`.
    pub fn distances(map: &Map, most: u8, is_source: impl Fn(Cell) -> bool) -> Self {
        let mut field = Self::new(map, |cell| if is_source(cell) { 0 } else { most });
        let mut front: Vec<Cell> = map.cells().filter(|&cell| field[cell] == 0).collect();
        for distance in 1..most {
            let around = front.iter().flat_map(|&cell| map.neighbours(cell));
            front = around
                .filter(|&next| {
                    field[next] == most && {
                        field[next] = distance;
                        true
                    }
                })
                .collect();
        }
        field
    }
}

impl<T> Index<Cell> for Field<T> {
    type Output = T;
    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.y as usize * self.width + cell.x as usize]
    }
}

impl<T> IndexMut<Cell> for Field<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.y as usize * self.width + cell.x as usize]
    }
}

/// Four unrelated fields of about -1 to 1, with detail of every size from `widest` cells down to `finest`.
pub fn rough(point: Vec2, widest: f32, finest: f32, seed: u32) -> Vec4 {
    let (mut sum, mut width, mut weight) = (noise::smooth(point / widest, seed), widest / 2.0, 0.5);
    while width >= finest {
        sum += noise::smooth(point / width, seed ^ width.to_bits()) * weight;
        (width, weight) = (width / 2.0, weight * 0.55);
    }
    sum
}
