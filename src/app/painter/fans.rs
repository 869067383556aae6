//! Cuts the interface's rounded shapes into triangles that are cheaper to draw.
//!
//! egui fills a convex outline with a fan from one point, so a button is mostly long slivers. A
//! rasteriser shades whole blocks along each of them, and a software one spends most of a button's
//! time there. Cutting off every other corner, again and again, covers the same pixels with small
//! triangles along the curves and a few large ones.

use egui::ClippedPrimitive;
use egui::epaint::{Mesh, Primitive, Vertex};

pub fn recut(shapes: &mut [ClippedPrimitive]) {
    let mut outline = Vec::new();
    for shape in shapes {
        if let Primitive::Mesh(mesh) = &mut shape.primitive {
            recut_mesh(mesh, &mut outline);
        }
    }
}

fn recut_mesh(mesh: &mut Mesh, outline: &mut Vec<u32>) {
    let mut rest = mesh.indices.as_chunks_mut().0;
    while !rest.is_empty() {
        // The triangles of a fan are [hub, point, next point].
        let links = rest.array_windows();
        let count = 1 + links
            .take_while(|[[hub, _, end], next]| next[..2] == [*hub, *end])
            .count();
        let fan;
        (fan, rest) = rest.split_at_mut(count);
        if count > 2 {
            outline.clear();
            outline.extend(
                [fan[0][0], fan[0][1]]
                    .into_iter()
                    .chain(fan.iter().map(|it| it[2])),
            );
            if is_plain_and_convex(outline, &mesh.vertices) {
                cut_corners(outline, fan);
            }
        }
    }
}

/// Only then is the picture the same however it is cut.
fn is_plain_and_convex(outline: &[u32], vertices: &[Vertex]) -> bool {
    /// Square points. Rounding bends a straight edge by far less.
    const STRAIGHT: f32 = 1e-2;
    let vertex = |place: usize| &vertices[outline[place % outline.len()] as usize];
    (0..outline.len()).all(|place| {
        let [a, b, c] = [place, place + 1, place + 2].map(vertex);
        let (into, out) = (b.pos - a.pos, c.pos - b.pos);
        (a.color, a.uv) == (b.color, b.uv) && into.x * out.y - into.y * out.x > -STRAIGHT
    })
}

/// Writes the `outline.len() - 2` triangles of a convex polygon.
fn cut_corners(outline: &[u32], triangles: &mut [[u32; 3]]) {
    let mut triangles = triangles.iter_mut();
    let last = outline.len() - 1;
    let mut step = 1;
    while step < last {
        for (start, triangle) in (0..last - step).step_by(2 * step).zip(&mut triangles) {
            *triangle = [start, start + step, last.min(start + 2 * step)].map(|it| outline[it]);
        }
        step *= 2;
    }
}

#[cfg(test)]
mod tests {
    use egui::epaint::Tessellator;
    use egui::{Color32, Pos2, Vec2};

    use super::*;

    fn fan(points: impl Iterator<Item = Pos2>) -> Mesh {
        let mut mesh = Mesh::default();
        points.for_each(|point| mesh.colored_vertex(point, Color32::WHITE));
        (2..mesh.vertices.len() as u32).for_each(|next| mesh.add_triangle(0, next - 1, next));
        mesh
    }

    fn on_circle(count: u32) -> impl Iterator<Item = Pos2> {
        let angle = move |place| std::f32::consts::TAU * place as f32 / count as f32;
        (0..count).map(move |place| (100.0 * Vec2::angled(angle(place))).to_pos2())
    }

    /// The area of all the triangles, and the length of all their sides.
    fn measure(mesh: &Mesh) -> [f32; 2] {
        mesh.triangles().fold([0.0; 2], |[area, length], triangle| {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].pos);
            let own = ((b - a).rot90().dot(c - a) / 2.0).abs();
            [
                area + own,
                length + a.distance(b) + b.distance(c) + c.distance(a),
            ]
        })
    }

    #[test]
    fn a_polygon_keeps_its_area_with_shorter_sides() {
        for count in 7..70 {
            let mut mesh = fan(on_circle(count));
            let [_, before] = measure(&mesh);
            recut_mesh(&mut mesh, &mut Vec::new());
            let [area, length] = measure(&mesh);
            let sides = count as f32;
            let expected = sides / 2.0 * 1e4 * (std::f32::consts::TAU / sides).sin();
            assert!((area / expected - 1.0).abs() < 1e-4, "{count}: {area}");
            assert!(length < before, "{count}");
        }
    }

    #[test]
    fn a_button_from_egui_is_recut() {
        let rect = egui::Rect::from_min_size(Pos2::ZERO, Vec2::new(100.0, 30.0));
        let (button, mut mesh) = (
            egui::Shape::rect_filled(rect, 6, Color32::GRAY),
            Mesh::default(),
        );
        Tessellator::new(1.0, Default::default(), [1, 1], Vec::new())
            .tessellate_shape(button, &mut mesh);
        let before = measure(&mesh);
        recut_mesh(&mut mesh, &mut Vec::new());
        let after = measure(&mesh);
        assert!(
            (after[0] - before[0]).abs() < 0.1 && after[1] < 0.8 * before[1],
            "{before:?} {after:?}"
        );
    }

    #[test]
    fn a_dent_or_a_gradient_is_left_alone() {
        let (mut dented, mut shaded) = (fan(on_circle(9)), fan(on_circle(9)));
        dented.vertices[4].pos = Pos2::ZERO;
        shaded.vertices[4].color = Color32::RED;
        for mut mesh in [dented, shaded] {
            let before = mesh.indices.clone();
            recut_mesh(&mut mesh, &mut Vec::new());
            assert_eq!(mesh.indices, before);
        }
    }
}
