//! Coulomb friction and rolling resistance. `shaders/solver/friction.wgsl` is its twin.
//!
//! A ball is a solid disc, with moment of inertia ½mr². Its spin enters as the *rim speed* w = ωr.
//! With n the normal from ball a to ball b, and t the tangent a quarter turn clockwise from it, the
//! surfaces *slip* past each other at
//!
//! ```text
//! s = (vₐ − v_b)·t + wₐ + w_b
//! ```
//!
//! As along the normal, an impulse j is given as the relative speed that it changes, of which each
//! ball takes its share σ. Then Δvₐ = −σₐj t, Δv_b = σ_b j t, Δwₐ = −2σₐj and Δw_b = −2σ_b j, so
//! Δs = −3j. Friction takes j = s/3, which ends the slip and never reverses it, but at most μ times
//! the normal impulse.
//!
//! Rolling resistance is a torque impulse q on a lever of the smaller radius. With k that radius
//! over a ball's own, the balls *turn* against each other at kₐwₐ − k_b w_b, and q gives
//! Δwₐ = −2σₐkₐq and Δw_b = 2σ_b k_b q. It is at most `rolling` times the normal impulse.

/// How a pair's spins answer to impulses. A wall is a ball with no share and no lever.
#[derive(Clone, Copy)]
pub struct Wheels {
    pub shares: [f32; 2],
    /// The k above.
    pub levers: [f32; 2],
}

impl Wheels {
    pub const AT_WALL: Self = Self {
        shares: [1.0, 0.0],
        levers: [1.0, 0.0],
    };

    /// The impulses j and q that take the most energy within their limits.
    ///
    /// Each also changes what the other acts on, so they minimise a quadratic over a rectangle.
    /// Clamping the free minimum's j, and then solving for q and for j in turn, finds that exactly.
    #[inline(always)]
    pub fn grip(self, slip: f32, turning: f32, [most_j, most_q]: [f32; 2]) -> [f32; 2] {
        let [a, b] = [0, 1].map(|side| 2.0 * self.shares[side] * self.levers[side]);
        let (coupling, give) = (a - b, a * self.levers[0] + b * self.levers[1]);
        let within = |impulse: f32, most: f32| impulse.max(-most).min(most);
        let free = (give * slip - coupling * turning) / (3.0 * give - coupling * coupling);
        let q = within((turning - coupling * within(free, most_j)) / give, most_q);
        [within((slip - coupling * q) / 3.0, most_j), q]
    }

    /// What those impulses add to each rim speed.
    #[inline(always)]
    pub fn rim_changes(self, [j, q]: [f32; 2]) -> [f32; 2] {
        [
            -2.0 * self.shares[0] * (j + self.levers[0] * q),
            -2.0 * self.shares[1] * (j - self.levers[1] * q),
        ]
    }
}

#[inline(always)]
pub fn levers([a, b]: [f32; 2]) -> [f32; 2] {
    [a.min(b) / a, a.min(b) / b]
}

/// A ball's rim speed in px/tick for each degree a tick of spin.
#[inline(always)]
pub fn rim_per_degree(radius: f32) -> f32 {
    radius.to_radians()
}

/// An angle after a turn, from 0 to 360 degrees, where an `f32` stays precise.
#[inline(always)]
pub fn turned(angle: f32, by: f32) -> f32 {
    let angle = angle + by;
    angle - 360.0 * (angle / 360.0).floor()
}
