//! Turning crowds into balls: seeded, the same on every platform, and without overlap.
//!
//! Listed balls stand where the file puts them. Piles go next, and then the other crowds, largest
//! balls first, each around all that is there already (see `layouts`) and clear of obstacles and
//! drains (see `barriers`). Crowds of one layout, size and region are placed as one batch. If a
//! batch jams, all start again in a honeycomb, as loose as will fit. If touching balls do not, an
//! automatic world is widened until they do (see `widen`), and any other scene is refused. The
//! number of tries is bounded for each ball, so time and memory follow the count, and not the
//! world's area or the crowds.
//!
//! Only positions and radii are held. Velocities and colours are drawn as the balls are handed on.

mod barriers;
mod layouts;
mod room;
#[cfg(test)]
mod tests;
mod widen;

use std::collections::HashMap;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use self::barriers::Barriers;
use self::layouts::{Area, Jammed, Patience};
use self::room::{Disc, Room};
use super::{Crowd, Layout, Scene, disc_area, limits};
use crate::ball::{Ball, Body, Shape};
use crate::error::InputError;

/// Of a honeycomb, π/√12. No crowd is placed more densely.
const DENSEST_COVER: f64 = 0.9069;

/// Crowds that are placed together.
struct Batch {
    /// The index of the most numerous, which stands for all.
    chief: usize,
    is_mixed: bool,
    ids: Vec<u32>,
}

/// Each use of chance has a generator of its own, so changing one key leaves the rest as it was.
#[derive(Clone, Copy)]
enum Stream {
    Radii,
    Positions,
    Velocities,
    Colors,
}

/// The balls at tick 0, in id order.
pub struct Population<Balls> {
    /// The scene's own, unless it had to be widened for them.
    pub world: [f64; 2],
    balls: Balls,
}

impl<Balls: Iterator<Item = Ball>> Iterator for Population<Balls> {
    type Item = Ball;

    fn next(&mut self) -> Option<Ball> {
        self.balls.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.balls.size_hint()
    }
}

impl<Balls: ExactSizeIterator<Item = Ball>> ExactSizeIterator for Population<Balls> {}

impl Scene {
    pub fn populate(&self) -> Result<Population<impl ExactSizeIterator<Item = Ball>>, InputError> {
        let mut discs = self.place(None);
        for spacing in self.honeycomb_spacings() {
            discs = discs.or_else(|_| self.place(Some(spacing)));
        }
        let (world, discs) = match discs {
            Ok(discs) => (self.world, discs),
            Err(refusal) => self.place_in_wider_world().ok_or(refusal)?,
        };
        let mut listed = self.balls.iter().map(|listed| listed.ball);
        let mut members = (0..self.crowds.len()).flat_map(|index| self.members(index));
        let balls = discs.into_iter().map(move |Disc { centre, radius }| {
            listed.next().unwrap_or_else(|| {
                let mut ball = members.next().expect("there is a member for each disc");
                ball.body.position = centre;
                ball.body.radius = radius;
                if ball.body.mass == 0.0 {
                    ball.body.mass = radius * radius;
                }
                ball
            })
        });
        Ok(Population { world, balls })
    }

    /// Refuses at once the crowds that arithmetic alone shows cannot fit.
    pub(super) fn check_room(&self) -> Result<(), InputError> {
        let mut free = self.world[0] * self.world[1];
        for crowd in self.crowds.iter().filter(|crowd| crowd.count > 0) {
            let [width, height] = crowd.extent(self.world);
            let [least, greatest] = crowd.radius;
            // Few balls may all turn out small; many come close to their expected area.
            let area = match crowd.count {
                ..100 => crowd.count as f64 * disc_area(least),
                _ => crowd.area(),
            };
            let room = free.min(DENSEST_COVER * width * height);
            if area > room || 2.0 * greatest > width.min(height) {
                return Err(self.no_room(crowd));
            }
            free -= area;
        }
        Ok(())
    }

    fn no_room(&self, crowd: &Crowd) -> InputError {
        let [width, height] = crowd.extent(self.world);
        let among = match self.has_barriers() {
            true => " clear of the obstacles and drains",
            false => "",
        };
        InputError::new(format!(
            "{}: a crowd of {} cannot fit in {width:.0} by {height:.0} px{among}, where the \
             scene's balls would cover {:.0}% of the world; use fewer or smaller balls, or a \
             larger world",
            crowd.origin,
            crowd.count,
            100.0 * self.ball_area() / (self.world[0] * self.world[1]),
        ))
    }

    fn has_barriers(&self) -> bool {
        !self.fixtures.obstacles.is_empty() || !self.fixtures.drains.is_empty()
    }

    fn generator(&self, crowd: usize, stream: Stream) -> Pcg64Mcg {
        let mut seeds = Pcg64Mcg::seed_from_u64(self.seed);
        seeds.advance((4 * crowd + stream as usize) as u128);
        Pcg64Mcg::seed_from_u64(seeds.random())
    }

    /// Every ball's disc; those of crowds have no place yet.
    fn discs(&self) -> Vec<Disc> {
        let mut discs = Vec::with_capacity(self.count());
        discs.extend(self.balls.iter().map(|listed| Disc {
            centre: listed.ball.body.position,
            radius: listed.ball.body.radius,
        }));
        for (index, crowd) in self.crowds.iter().enumerate() {
            let [least, greatest] = crowd.radius;
            let mut chance = self.generator(index, Stream::Radii);
            discs.extend((0..crowd.count).map(|_| Disc {
                centre: [0.0; 2],
                radius: least + (greatest - least) * chance.random::<f64>(),
            }));
        }
        discs
    }

    /// In the order to place them. A honeycomb takes any layout and any mix of sizes.
    fn batches(&self, packed: bool) -> Vec<Batch> {
        let mut batches = Vec::new();
        let mut by_kind = HashMap::new();
        let mut next = self.balls.len() as u32;
        for (index, crowd) in (self.crowds.iter().enumerate()).filter(|(_, c)| c.count > 0) {
            let manner = (!packed).then_some((crowd.layout, crowd.radius[1].to_bits()));
            let kind = (manner, crowd.region.map(f64::to_bits));
            let place = *by_kind.entry(kind).or_insert_with(|| {
                batches.push(Batch {
                    chief: index,
                    is_mixed: false,
                    ids: Vec::new(),
                });
                batches.len() - 1
            });
            let batch = &mut batches[place];
            batch.is_mixed = !batch.ids.is_empty();
            if crowd.count > self.crowds[batch.chief].count {
                batch.chief = index;
            }
            batch.ids.extend(next..next + crowd.count as u32);
            next += crowd.count as u32;
        }
        batches.sort_by(|a, b| {
            let [a, b] = [a, b].map(|batch| &self.crowds[batch.chief]);
            let is_pile = |crowd: &Crowd| !packed && crowd.layout == Layout::Pile;
            (is_pile(b).cmp(&is_pile(a))).then(b.radius[1].total_cmp(&a.radius[1]))
        });
        batches
    }

    /// In diameters, widest first. Balls that start out touching collide all at once, and leave
    /// the rest of the world empty.
    fn honeycomb_spacings(&self) -> impl Iterator<Item = f64> {
        /// What the balls would cover if they were as large as their places.
        const FILLS: [f64; 4] = [0.89, 0.85, 0.78, 0.68];
        const WIDEST: f64 = 1.25;
        /// Barriers take an unknown share of the room, so each of these is tried in turn.
        const AMONG_BARRIERS: [f64; 6] = [WIDEST, 1.17, 1.11, 1.06, 1.03, 1.01];
        let area = |[width, height]: [f64; 2]| width * height;
        let covers = (self.crowds.iter()).map(|c| c.area() / area(c.extent(self.world)));
        let cover = covers.fold(self.ball_area() / area(self.world), f64::max);
        let loose = if self.has_barriers() {
            let may_fit = |spacing: &f64| cover * spacing * spacing <= DENSEST_COVER;
            AMONG_BARRIERS.into_iter().filter(may_fit).collect()
        } else {
            Vec::from(FILLS.map(|fill| (fill / cover).sqrt().min(WIDEST)))
        };
        loose.into_iter().filter(|&s| s > 1.0).chain([1.0])
    }

    /// In a honeycomb of this spacing if there is one, or else each crowd in its own layout.
    fn place(&self, honeycomb: Option<f64>) -> Result<Vec<Disc>, InputError> {
        let mut room = Room::new(self.discs(), Barriers::of(self));
        let mut patience = Patience::for_discs(self.count());
        let mut placed = Vec::from_iter(0..self.balls.len() as u32);
        for mut batch in self.batches(honeycomb.is_some()) {
            // Only now, so that the last batch, which is often the only one, is never indexed.
            room.occupy_all(&placed);
            let crowd = &self.crowds[batch.chief];
            let mut chance = self.generator(batch.chief, Stream::Positions);
            // Places are handed out row by row: that suits piles, but would part gases into bands.
            if batch.is_mixed && crowd.layout == Layout::Scatter {
                batch.ids.shuffle(&mut chance);
            }
            let mut area = Area {
                room: &mut room,
                origin: [0, 1].map(|axis| crowd.region[axis] * self.world[axis]),
                size: crowd.extent(self.world),
                chance,
                patience: &mut patience,
            };
            match (honeycomb, crowd.layout) {
                (Some(spacing), _) => area.pack(&batch.ids, spacing),
                (None, Layout::Pile) => area.pile(&batch.ids, crowd.radius[1]),
                (None, Layout::Scatter) => area.scatter(&batch.ids),
            }
            .map_err(|Jammed| self.no_room(crowd))?;
            placed = batch.ids;
        }
        Ok(room.into_discs())
    }

    /// A crowd's balls without their discs, and with a mass of zero where it follows the radius.
    fn members(&self, index: usize) -> impl Iterator<Item = Ball> {
        let crowd = &self.crowds[index];
        let gaussians = || {
            let mut chance = self.generator(index, Stream::Velocities);
            (0..crowd.count).map(move |_| [(); 2].map(|()| chance.sample::<f64, _>(StandardNormal)))
        };
        // Scaling by the sample's own rms, not the distribution's, gives the speed exactly.
        let squares: f64 = gaussians().map(|[x, y]| x * x + y * y).sum();
        let scale = crowd.rms_speed() * (crowd.count as f64 / squares).sqrt();
        // Adding zero turns the -0 of a crowd at rest into 0.
        let scaled = move |v: f64| (v * scale).clamp(-limits::MAX_SPEED, limits::MAX_SPEED) + 0.0;
        let mut chance = self.generator(index, Stream::Colors);
        gaussians().map(move |gaussian| Ball {
            body: Body {
                position: [0.0; 2],
                velocity: gaussian.map(scaled),
                radius: 0.0,
                mass: crowd.mass.unwrap_or(0.0),
                ..Body::default()
            },
            color: crowd.colors[chance.random_range(0..crowd.colors.len() as u32) as usize],
            shape: Shape::Circle,
        })
    }
}
