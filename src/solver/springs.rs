//! How stiff the resting contacts must be for a scene's load, and how many substeps that takes.
//!
//! Stiffness is for each unit of a pair's reduced mass, in 1/tick². `laws` has the contact itself.

use super::Laws;
use super::boundary::Scenery;
use super::census::Census;
use super::tuning::*;

/// What a solver's passes over the contacts can do.
pub struct Method {
    /// The greatest stiffness × substep².
    pub stiffness: f32,
    /// Substeps a tick that it spends on weight, however many the balls.
    pub substeps: f32,
    /// How many times the substeps for weight it spends on blows, however many the balls.
    pub blow_factor: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Springs {
    pub stiffness: f32,
    /// The least rate at which a force relaxes, a tick.
    relaxation: f32,
    /// The overlap at which a spring pushes its hardest, in px, times the pair's reduced mass.
    pub deepest: f32,
    /// In px/tick: the fastest that a spring parts two balls.
    pub push: f32,
    /// The overlap past which a pair is sunken, as a share of the touching distance.
    pub tolerated: f32,
    /// Whether the load needs more substeps than the solver affords.
    pub too_heavy: bool,
    /// Substeps a tick: for weight, for each px/tick of a blow, and at most for blows.
    for_weight: f32,
    for_speed: f32,
    most_for_blows: f32,
}

impl Springs {
    /// In a close pack a contact bears about 0.6 of the weight of a column, on half a ball's mass.
    /// Under `depth` balls it gives by 1.2·depth·g/k, which is `PILE_SAG` of a diameter for the k
    /// chosen here. A heavy ball on a stack of light ones sinks by 2·ratio·g/k for each of them.
    pub fn new(
        census: &Census,
        laws: Laws,
        (world, scenery): ([f32; 2], &Scenery),
        method: &Method,
    ) -> Self {
        let Some(all) = census.total() else {
            return Self::default();
        };
        let (radius, light) = (census.small_radius(), census.light_mass());
        let (pull, count) = (laws.pull() as f32, all.count as f32);
        let heap = all.count.min(HEAP_HEIGHT) as f32;
        let column_share =
            (2.0 * radius / pile_width(all.area as f32, laws, world, scenery)).min(1.0);
        let ratio = all.heaviest / light;
        let depth = (all.mass as f32 * column_share / light + ratio).max(heap);

        let for_pile = 0.6 * depth * pull / (PILE_SAG * radius);
        let for_seat = 2.0 * ratio * pull * heap / SEAT_SAG;
        let affordable = (WEIGHT_BUDGET / count).clamp(method.substeps, MOST_SUBSTEPS);
        let stiffest = method.stiffness * affordable * affordable;
        let softest = method.stiffness * LEAST_SUBSTEPS * LEAST_SUBSTEPS;
        let stiffness = for_pile.max(for_seat).clamp(softest, stiffest);
        let for_weight = (stiffness / method.stiffness).sqrt();
        let overload = (for_pile / stiffest).max(1.0);

        // The pile's slowest sway is that of its whole weight on all its rows in series. Relaxing
        // at twice that frequency damps it best.
        let rows = (count * column_share).max(1.0);
        let sway = (stiffness / (depth * rows)).sqrt();
        let for_speed = BLOW_SUBSTEPS * ratio.sqrt() / radius;
        Self {
            stiffness,
            relaxation: (2.0 * sway).max(LEAST_RELAXATION),
            deepest: MOST_FORCE * depth * light * pull / stiffness,
            push: PUSH_SPEED * radius,
            tolerated: if pull > 0.0 {
                (SUNKEN * overload).min(0.5)
            } else {
                SLOP
            },
            too_heavy: overload > MOST_OVERLOAD || SEAT_SAG * for_seat > stiffest,
            for_weight,
            for_speed: for_speed * f32::from(laws.settles(scenery)),
            most_for_blows: (BLOW_BUDGET / count)
                .max(method.blow_factor * for_weight)
                .min(MOST_SUBSTEPS),
        }
    }

    /// In a step of length `dt`. A contact needs two: one to stop its balls, and one to let go.
    pub fn substeps(&self, top_speed: f32, dt: f32) -> u32 {
        let for_blows = (self.for_speed * top_speed).min(self.most_for_blows);
        (self.for_weight.max(for_blows) * dt).ceil().max(2.0) as u32
    }

    /// The stiffness for substeps of this length. A solver that spends extra substeps on a landing
    /// pile also stiffens it, since stopping the pile takes several times its weight.
    pub fn stiffness_at(&self, substep: f32, method: &Method) -> f32 {
        let for_blows = self.stiffness * method.blow_factor * method.blow_factor;
        for_blows.min(method.stiffness / (substep * substep))
    }

    /// The least share of a force that relaxes in a substep of this length.
    pub fn least_relaxation(&self, substep: f32) -> f32 {
        (self.relaxation * substep).min(MOST_RELAXATION)
    }
}

/// How wide a pile of this area is expected to be, across gravity. In an empty box it is level. A
/// corner makes it about square, and obstacles may stack it several times as tall as it is wide.
fn pile_width(area: f32, laws: Laws, world: [f32; 2], scenery: &Scenery) -> f32 {
    let [x, y] = laws.gravity.map(f64::abs);
    let [across, height] = if x > y { [world[1], world[0]] } else { world };
    if scenery.has_obstacles() {
        (0.5 * area.sqrt()).max(area / height).min(across)
    } else if x.min(y) > 0.0 {
        area.sqrt().min(across)
    } else {
        across
    }
}
