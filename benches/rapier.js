// Rapier's wasm package, set up as benches/workloads/rapier.rs sets up the crate.

const METRES_A_PIXEL = 0.5;
const TICKS_A_SECOND = 60;

// The mean cost in milliseconds of a tick of an elastic gas, after one tick that warms up.
// Each of the `balls` is [x, y, vx, vy, radius], in pixels and ticks.
export function tickMs(rapier, size, balls, ticks) {
  const world = new rapier.World({ x: 0, y: 0 });
  const elastic = (shape) => shape.setFriction(0).setRestitution(1);

  // The walls are four boxes the size of the world, one against each side.
  const [halfWidth, halfHeight] = size.map((side) => (side * METRES_A_PIXEL) / 2);
  for (const [across, down] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    const wall = rapier.ColliderDesc.cuboid(halfWidth, halfHeight);
    wall.setTranslation(halfWidth * (1 + 2 * across), halfHeight * (1 + 2 * down));
    world.createCollider(elastic(wall));
  }

  const speedUnit = METRES_A_PIXEL * TICKS_A_SECOND;
  for (const [x, y, vx, vy, radius] of balls) {
    const body = rapier.RigidBodyDesc.dynamic()
      .setTranslation(x * METRES_A_PIXEL, y * METRES_A_PIXEL)
      .setLinvel(vx * speedUnit, vy * speedUnit)
      .setCanSleep(false);
    world.createCollider(elastic(rapier.ColliderDesc.ball(radius * METRES_A_PIXEL)), world.createRigidBody(body));
  }

  world.step();
  const start = performance.now();
  for (let tick = 0; tick < ticks; tick++) world.step();
  const elapsed = performance.now() - start;
  world.free();
  return elapsed / ticks;
}
