//! Turning crowds into balls: seeded, the same on every platform, and without overlap.
//!
//! Listed balls stand where the file puts them. Piles go next, and then the other crowds, largest
//! balls first, each around all that is there already (see `layouts`). If a crowd jams, all start
//! again in close-packed rows, and only if that fails too is the scene refused. The number of
//! tries is bounded for each ball, so time and memory follow the count and not the world's area.
//!
//! Only positions and radii are held. Velocities and colours are drawn as the balls are handed on.

mod layouts;
mod room;
#[cfg(test)]
mod tests;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use self::layouts::{Area, Jammed};
use self::room::{Disc, Room};
use super::{Crowd, InputError, Layout, Scene, disc_area, limits};
use crate::ball::{Ball, Body, Shape};

/// Each use of chance has a generator of its own, so changing one key leaves the rest as it was.
#[derive(Clone, Copy)]
enum Stream {
    Radii,
    Positions,
    Velocities,
    Colors,
}

impl Scene {
    /// All the balls at tick 0, in id order.
    pub fn populate(&self) -> Result<impl ExactSizeIterator<Item = Ball>, InputError> {
        let discs = self.place(false).or_else(|_| self.place(true))?;
        let mut listed = self.balls.iter().map(|listed| listed.ball);
        let mut members = (0..self.crowds.len()).flat_map(|index| self.members(index));
        Ok(discs.into_iter().map(move |Disc { centre, radius }| {
            listed.next().unwrap_or_else(|| {
                let mut ball = members.next().expect("there is a member for each disc");
                ball.body.position = centre;
                ball.body.radius = radius;
                if ball.body.mass == 0.0 {
                    ball.body.mass = radius * radius;
                }
                ball
            })
        }))
    }

    /// Refuses at once the crowds that arithmetic alone shows cannot fit.
    pub(super) fn check_room(&self) -> Result<(), InputError> {
        let mut free = self.world[0] * self.world[1];
        for crowd in self.crowds.iter().filter(|crowd| crowd.count > 0) {
            let [width, height] = crowd.extent(self.world);
            let [least, greatest] = crowd.radii(self);
            // Few balls may all turn out small; many come close to their expected area.
            let area = match crowd.count {
                ..100 => crowd.count as f64 * disc_area(least),
                _ => crowd.area(self),
            };
            if area > free.min(width * height) || 2.0 * greatest > width.min(height) {
                return Err(self.no_room(crowd));
            }
            free -= area;
        }
        Ok(())
    }

    fn no_room(&self, crowd: &Crowd) -> InputError {
        let [width, height] = crowd.extent(self.world);
        InputError::new(format!(
            "{}: a crowd of {} cannot fit in {width:.0} by {height:.0} px, where the scene's balls \
             would cover {:.0}% of the world; use fewer or smaller balls, or a larger world",
            crowd.origin,
            crowd.count,
            100.0 * self.ball_area() / (self.world[0] * self.world[1]),
        ))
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
            let [least, greatest] = crowd.radii(self);
            let mut chance = self.generator(index, Stream::Radii);
            discs.extend((0..crowd.count).map(|_| Disc {
                centre: [0.0; 2],
                radius: least + (greatest - least) * chance.random::<f64>(),
            }));
        }
        discs
    }

    fn place(&self, packed: bool) -> Result<Vec<Disc>, InputError> {
        let mut next = self.balls.len();
        let mut order = Vec::new();
        for (index, crowd) in self.crowds.iter().enumerate() {
            order.push((index, crowd, next..next + crowd.count));
            next += crowd.count;
        }
        order.retain(|(.., ids)| !ids.is_empty());
        order.sort_by(|(_, a, _), (_, b, _)| {
            let [a, b] = [a, b].map(|crowd| (crowd.layout == Layout::Pile, crowd.radii(self)[1]));
            b.0.cmp(&a.0).then(b.1.total_cmp(&a.1))
        });

        let mut room = Room::new(self.discs());
        let mut placed = 0..self.balls.len();
        for (index, crowd, ids) in order {
            // Only now, so that the last crowd, which is often the only one, is never indexed.
            room.occupy_all(std::mem::replace(&mut placed, ids.clone()));
            let mut area = Area {
                room: &mut room,
                origin: [0, 1].map(|axis| crowd.region[axis] * self.world[axis]),
                size: crowd.extent(self.world),
                chance: self.generator(index, Stream::Positions),
            };
            match (crowd.layout, packed) {
                (Layout::Pile, _) => area.pile(ids, crowd.radii(self)[1]),
                (Layout::Scatter, false) => area.scatter(ids),
                (Layout::Scatter, true) => area.pack(ids),
            }
            .map_err(|Jammed| self.no_room(crowd))?;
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
        let scale = crowd.rms_speed(self) * (crowd.count as f64 / squares).sqrt();
        // Adding zero turns the -0 of a crowd at rest into 0.
        let scaled = move |v: f64| (v * scale).clamp(-limits::MAX_SPEED, limits::MAX_SPEED) + 0.0;
        let mut chance = self.generator(index, Stream::Colors);
        gaussians().map(move |gaussian| Ball {
            body: Body {
                position: [0.0; 2],
                velocity: gaussian.map(scaled),
                radius: 0.0,
                mass: crowd.mass.unwrap_or(0.0),
            },
            color: crowd.colors[chance.random_range(0..crowd.colors.len() as u32) as usize],
            shape: Shape::Circle,
        })
    }
}
