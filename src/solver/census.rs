//! What sizes and masses there are. It changes only when balls are added or removed.

use std::f64::consts::PI;

/// No packing of discs of one size covers more of the plane: π/√12.
const DENSEST_COVER: f64 = 0.9069;

/// A summary of some balls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class {
    pub count: usize,
    pub smallest: f32,
    pub largest: f32,
    pub lightest: f32,
    pub heaviest: f32,
    pub mass: f64,
    pub area: f64,
}

impl Class {
    pub fn of(radius: f32, mass: f32) -> Self {
        Self {
            count: 1,
            smallest: radius,
            largest: radius,
            lightest: mass,
            heaviest: mass,
            mass: mass.into(),
            area: PI * f64::from(radius).powi(2),
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            smallest: self.smallest.min(other.smallest),
            largest: self.largest.max(other.largest),
            lightest: self.lightest.min(other.lightest),
            heaviest: self.heaviest.max(other.heaviest),
            mass: self.mass + other.mass,
            area: self.area + other.area,
        }
    }

    /// Whether the balls share one radius and one mass.
    pub fn is_uniform(&self) -> bool {
        self.smallest == self.largest && self.lightest == self.heaviest
    }
}

/// The balls in classes of one octave each, in rising order.
#[derive(Clone, Debug, Default)]
pub struct Census {
    by_radius: Vec<Class>,
    by_mass: Vec<Class>,
}

impl Census {
    pub fn add(&mut self, radius: f32, mass: f32) {
        let ball = Class::of(radius, mass);
        file(&mut self.by_radius, ball, |class| class.smallest);
        file(&mut self.by_mass, ball, |class| class.lightest);
    }

    /// A class keeps its extremes until it is empty, so they become bounds.
    pub fn remove(&mut self, radius: f32, mass: f32) {
        let ball = Class::of(radius, mass);
        unfile(&mut self.by_radius, ball, |class| class.smallest);
        unfile(&mut self.by_mass, ball, |class| class.lightest);
    }

    pub fn by_radius(&self) -> &[Class] {
        &self.by_radius
    }

    pub fn count(&self) -> usize {
        self.by_radius.iter().map(|class| class.count).sum()
    }

    /// `None` if there are no balls.
    pub fn total(&self) -> Option<Class> {
        self.by_radius.iter().copied().reduce(Class::join)
    }

    /// At most a tenth of the balls are smaller, so that a few specks do not set the pace for all.
    pub fn small_radius(&self) -> f32 {
        past(&self.by_radius, self.count() / 10).map_or(1.0, |class| class.smallest)
    }

    /// The mass of the lightest ball that may have to bear a load. In a crowd of thousands a few
    /// lighter ones slip into the gaps, and among fewer any ball may be the one.
    pub fn light_mass(&self) -> f32 {
        let passed_over = (self.count() / 10).saturating_sub(100);
        past(&self.by_mass, passed_over).map_or(1.0, |class| class.lightest)
    }

    /// Whether the balls cannot all be in the world without overlap.
    pub fn overfills(&self, [width, height]: [f32; 2]) -> bool {
        self.total().is_some_and(|all| {
            all.count > 1 && all.area > DENSEST_COVER * f64::from(width * height)
        })
    }
}

/// The place of the ball's octave, or where that would go.
fn search(classes: &[Class], ball: Class, value_of: fn(&Class) -> f32) -> Result<usize, usize> {
    let octave = |class: &Class| value_of(class).to_bits() >> (f32::MANTISSA_DIGITS - 1);
    classes.binary_search_by_key(&octave(&ball), octave)
}

fn file(classes: &mut Vec<Class>, ball: Class, value_of: fn(&Class) -> f32) {
    match search(classes, ball, value_of) {
        Ok(place) => classes[place] = classes[place].join(ball),
        Err(place) => classes.insert(place, ball),
    }
}

fn unfile(classes: &mut Vec<Class>, ball: Class, value_of: fn(&Class) -> f32) {
    let place = search(classes, ball, value_of).expect("the ball was counted");
    let class = &mut classes[place];
    class.count -= 1;
    class.mass = (class.mass - ball.mass).max(class.lightest.into());
    class.area = (class.area - ball.area).max(Class::of(class.smallest, 0.0).area);
    if class.count == 0 {
        classes.remove(place);
    }
}

/// The class of the ball that follows the first `count`.
fn past(classes: &[Class], count: usize) -> Option<&Class> {
    let mut seen = 0;
    classes.iter().find(|class| {
        seen += class.count;
        seen > count
    })
}
