//! The balls as a structure of arrays. An index is a place in the arrays and changes with every
//! sort; the id in a ball's tag never changes.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::lanes::LANES;
use super::tasks::{Divide, split};
use crate::ball::Body;
use crate::solver::boundary::{Checkpoint, Flight};
use crate::solver::census::Census;
use crate::solver::tag::id_of;

/// Declares the owner of the arrays and a mutable run of them, with what treats all arrays alike.
/// An array that is marked with a flag is empty unless that flag is set.
macro_rules! arrays {
    ($($name:ident: $element:ty $(where $flag:ident)?),*) => {
        #[derive(Clone, Default)]
        pub struct Balls {
            $(pub $name: Vec<$element>,)*
            /// The ids are below this. It exceeds the count by the vacant slots.
            pub slots: usize,
            pub can_spin: bool,
            pub may_rest: bool,
            /// Whether there are obstacles or drains.
            pub is_guarded: bool,
        }

        /// The balls from index `first` on, as one task sees them.
        pub struct Run<'a> {
            pub first: usize,
            $(pub $name: &'a mut [$element],)*
        }

        impl Balls {
            pub fn bytes(&self) -> usize {
                0 $(+ size_of_val(&self.$name[..]))*
            }

            pub fn all(&mut self) -> Run<'_> {
                Run { first: 0, $($name: &mut self.$name,)* }
            }

            pub fn resize(&mut self, count: usize) {
                $(self.$name.resize(count $(* usize::from(self.$flag))?, Default::default());)*
            }

            /// Keeps the ids below `count`, in their order.
            pub fn keep_ids_below(&mut self, count: usize) {
                let kept: Vec<bool> = (0..self.len()).map(|index| self.id(index) < count).collect();
                $(
                    let mut is_kept = kept.iter();
                    self.$name.retain(|_| is_kept.next() == Some(&true));
                )*
                self.slots = self.slots.min(count);
            }

            /// The last ball takes its index.
            pub fn remove(&mut self, index: usize) {
                $(if true $(&& self.$flag)? {
                    self.$name.swap_remove(index);
                })*
            }
        }

        impl Divide for Run<'_> {
            type Cut = usize;

            fn divide(self, index: usize) -> (Self, Self) {
                $(let $name = split(self.$name, index - self.first);)*
                (
                    Run { first: self.first, $($name: $name.0,)* },
                    Run { first: index, $($name: $name.1,)* },
                )
            }
        }
    };
}

// Angles and spins are in degrees, as in a `Body`. Checkpoints last for one step. For `filed`, see
// `resting::memory`.
arrays! {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    radius: f32,
    mass: f32,
    previous_x: f32,
    previous_y: f32,
    tag: u32,
    filed: u32 where may_rest,
    angle: f32 where can_spin,
    spin: f32 where can_spin,
    checkpoint: Checkpoint where is_guarded
}

impl Balls {
    pub fn len(&self) -> usize {
        self.tag.len()
    }

    /// The new balls take the next slots.
    pub fn extend(&mut self, bodies: impl ExactSizeIterator<Item = Body>) {
        self.fill((self.slots..self.slots + bodies.len()).zip(bodies));
    }

    /// Appends balls, each with a slot that is vacant or new.
    pub fn fill(&mut self, bodies: impl ExactSizeIterator<Item = (usize, Body)>) {
        let first = self.len();
        self.resize(first + bodies.len());
        for (index, (slot, body)) in (first..).zip(bodies) {
            self.slots = self.slots.max(slot + 1);
            self.tag[index] = slot as u32;
            self.radius[index] = body.radius as f32;
            self.mass[index] = body.mass as f32;
            self.place(index, body.position, body.velocity);
            if body.is_turned() {
                self.let_spin();
                (self.angle[index], self.spin[index]) = (body.angle as f32, body.spin as f32);
            }
        }
    }

    pub fn let_spin(&mut self) {
        self.can_spin = true;
        self.resize(self.len());
    }

    pub fn place(&mut self, index: usize, position: [f64; 2], velocity: [f64; 2]) {
        [self.x[index], self.y[index]] = position.map(|value| value as f32);
        [self.vx[index], self.vy[index]] = velocity.map(|value| value as f32);
        self.previous_x[index] = self.x[index];
        self.previous_y[index] = self.y[index];
    }

    pub fn body(&self, index: usize) -> Body {
        Body {
            position: [self.x[index].into(), self.y[index].into()],
            velocity: [self.vx[index].into(), self.vy[index].into()],
            radius: self.radius[index].into(),
            mass: self.mass[index].into(),
            angle: self.angle.get(index).map_or(0.0, |&angle| angle.into()),
            spin: self.spin.get(index).map_or(0.0, |&spin| spin.into()),
        }
    }

    pub fn id(&self, index: usize) -> usize {
        id_of(self.tag[index]) as usize
    }

    pub fn index_of(&self, id: usize) -> Option<usize> {
        // A search that does not stop early is vectorised, so it finds the chunk first.
        const CHUNK: usize = 1024;
        let is_it = |&tag: &u32| id_of(tag) as usize == id;
        let has_it = |tags: &[u32]| tags.iter().fold(false, |found, tag| found | is_it(tag));
        let start = CHUNK * self.tag.chunks(CHUNK).position(has_it)?;
        Some(start + self.tag[start..].iter().position(is_it)?)
    }

    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for (&radius, &mass) in self.radius.iter().zip(&self.mass) {
            census.add(radius, mass);
        }
        census
    }

    #[inline(always)]
    pub fn paths(&self, Range { start, end }: Range<usize>) -> Paths<'_> {
        let (x, y) = (&self.x[start..end], &self.y[start..end]);
        let (vx, vy) = (&self.vx[start..end], &self.vy[start..end]);
        Paths::new(start, [x, y, vx, vy, &self.radius[start..end]])
    }
}

impl Run<'_> {
    pub fn len(&self) -> usize {
        self.tag.len()
    }

    #[inline(always)]
    pub fn paths(&self) -> Paths<'_> {
        Paths::new(self.first, [self.x, self.y, self.vx, self.vy, self.radius])
    }

    #[inline(always)]
    pub fn flight(&self, ball: usize) -> Flight {
        let path = self.paths().one(ball);
        Flight {
            position: path.position(),
            velocity: path.velocity(),
            radius: path.radius,
            angle: self.angle.get(ball).copied().unwrap_or(0.0),
            spin: self.spin.get(ball).copied().unwrap_or(0.0),
        }
    }

    pub fn set_flight(&mut self, ball: usize, flight: &Flight) {
        [self.x[ball], self.y[ball]] = flight.position.into();
        [self.vx[ball], self.vy[ball]] = flight.velocity.into();
        if !self.spin.is_empty() {
            (self.angle[ball], self.spin[ball]) = (flight.angle, flight.spin);
        }
    }
}

impl Path {
    #[inline(always)]
    pub fn position(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    #[inline(always)]
    pub fn velocity(&self) -> Vec2 {
        Vec2::new(self.vx, self.vy)
    }
}

/// Where the balls from index `first` on are going. Its methods count from `first`.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    pub first: usize,
    x: &'a [f32],
    y: &'a [f32],
    vx: &'a [f32],
    vy: &'a [f32],
    radius: &'a [f32],
}

/// One ball's path, or one in each lane.
#[derive(Clone, Copy)]
pub struct Path<T = f32> {
    pub x: T,
    pub y: T,
    pub vx: T,
    pub vy: T,
    pub radius: T,
}

impl<'a> Paths<'a> {
    #[inline(always)]
    fn new(first: usize, [x, y, vx, vy, radius]: [&'a [f32]; 5]) -> Self {
        // Lengths that are plainly equal let one bounds check serve all five.
        let count = x.len();
        Self {
            first,
            x,
            y: &y[..count],
            vx: &vx[..count],
            vy: &vy[..count],
            radius: &radius[..count],
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.x.len()
    }

    #[inline(always)]
    pub fn one(&self, index: usize) -> Path {
        Path {
            x: self.x[index],
            y: self.y[index],
            vx: self.vx[index],
            vy: self.vy[index],
            radius: self.radius[index],
        }
    }

    /// Moves bits and not floats, which some processors store half as fast.
    #[inline(always)]
    pub fn copy_to<const N: usize>(&self, index: usize, block: &mut Path<[f32; N]>, lane: usize) {
        let Path {
            x,
            y,
            vx,
            vy,
            radius,
        } = block;
        let bits = self
            .arrays()
            .map(|array| *bytemuck::cast_ref::<f32, u32>(&array[index]));
        for (to, bits) in [x, y, vx, vy, radius].into_iter().zip(bits) {
            *bytemuck::cast_mut::<f32, u32>(&mut to[lane]) = bits;
        }
    }

    /// The same, with the lengths again plainly equal after a trip through memory.
    #[inline(always)]
    pub fn local(&self) -> Self {
        Self::new(self.first, self.arrays())
    }

    #[inline(always)]
    fn arrays(&self) -> [&'a [f32]; 5] {
        [self.x, self.y, self.vx, self.vy, self.radius]
    }

    /// The paths from `start` on, with zeros past the end.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: usize) -> Path<f32x16<S>> {
        if start <= self.len() && self.len() - start >= LANES {
            Path::load(simd, self.arrays(), start)
        } else {
            self.padded(start).into_lanes(simd)
        }
    }

    /// The same as arrays, for a loop that the compiler vectorises.
    #[inline(always)]
    pub fn padded_block(&self, start: usize) -> Path<[f32; LANES]> {
        let block = |array: &[f32]| array.get(start..)?.first_chunk().copied();
        let whole = || {
            Some(Path {
                x: block(self.x)?,
                y: block(self.y)?,
                vx: block(self.vx)?,
                vy: block(self.vy)?,
                radius: block(self.radius)?,
            })
        };
        whole().unwrap_or_else(|| self.padded(start))
    }

    #[cold]
    fn padded(self, start: usize) -> Path<[f32; LANES]> {
        let mut block = Path::ZEROS;
        for (lane, index) in (start..self.len()).enumerate() {
            block.set(lane, self.one(index));
        }
        block
    }
}

impl<const N: usize> Path<[f32; N]> {
    pub const ZEROS: Self = Self {
        x: [0.0; N],
        y: [0.0; N],
        vx: [0.0; N],
        vy: [0.0; N],
        radius: [0.0; N],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Path {
        Path {
            x: self.x[lane],
            y: self.y[lane],
            vx: self.vx[lane],
            vy: self.vy[lane],
            radius: self.radius[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, path: Path) {
        (self.x[lane], self.y[lane]) = (path.x, path.y);
        (self.vx[lane], self.vy[lane]) = (path.vx, path.vy);
        self.radius[lane] = path.radius;
    }
}

impl Path<[f32; LANES]> {
    #[inline(always)]
    pub fn into_lanes<S: Simd>(self, simd: S) -> Path<f32x16<S>> {
        Path::load(
            simd,
            [&self.x, &self.y, &self.vx, &self.vy, &self.radius],
            0,
        )
    }
}

impl<S: Simd> Path<f32x16<S>> {
    #[inline(always)]
    fn load(simd: S, [x, y, vx, vy, radius]: [&[f32]; 5], start: usize) -> Self {
        Self {
            x: f32x16::from_slice(simd, &x[start..][..LANES]),
            y: f32x16::from_slice(simd, &y[start..][..LANES]),
            vx: f32x16::from_slice(simd, &vx[start..][..LANES]),
            vy: f32x16::from_slice(simd, &vy[start..][..LANES]),
            radius: f32x16::from_slice(simd, &radius[start..][..LANES]),
        }
    }

    /// One path in every lane.
    #[inline(always)]
    pub fn splat(simd: S, path: Path) -> Self {
        Self {
            x: f32x16::splat(simd, path.x),
            y: f32x16::splat(simd, path.y),
            vx: f32x16::splat(simd, path.vx),
            vy: f32x16::splat(simd, path.vy),
            radius: f32x16::splat(simd, path.radius),
        }
    }
}
