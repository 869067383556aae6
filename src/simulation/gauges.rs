//! Counting the balls in the gauges, and taking their temperature.

use super::sums::Sums;
use crate::ball::Body;
use crate::fixture::Gauge;
use crate::frame::Reading;

/// The sums of each gauge, over the balls added so far.
pub struct Gauges<'a>(Vec<(&'a Gauge, Sums)>);

impl<'a> Gauges<'a> {
    pub fn new(gauges: &'a [Gauge]) -> Self {
        Self(gauges.iter().map(|it| (it, Sums::default())).collect())
    }

    /// A gauge has its left and top edges and not the others, so two that abut share no ball.
    pub fn add(&mut self, body: Body) {
        let [x, y] = body.position;
        for (gauge, sums) in &mut self.0 {
            let [left, top, right, bottom] = gauge.rect;
            if (left..right).contains(&x) && (top..bottom).contains(&y) {
                sums.add(body);
            }
        }
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.0.iter().map(|(_, sums)| Reading {
            count: sums.count,
            temperature: sums.temperature(),
        })
    }
}
