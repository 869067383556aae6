//! Every tuned constant of the physical solvers, with its unit and its reason.
//!
//! `laws` says what should happen, and these say how closely and at what cost. The shaders get the
//! same constants from [`wgsl`]. Lengths are in px or in radii, and times in ticks.

/// Declares the constants, and a function that declares them again for the shaders.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        /// The same constants as WGSL source.
        pub fn wgsl() -> String {
            let declarations = [$(format!(
                "const {}: {} = {:?};\n",
                stringify!($name),
                stringify!($type).replace("usize", "u32"),
                $name,
            )),*];
            declarations.concat()
        }
    };
}
pub(super) use constants;

constants! {
    // ---- Impact or rest ----

    /// An approach below this share of the balls' own speeds is rounding error, and no impact.
    APPROACH_NOISE: f32 = 1e-6;
    /// The least rest speed, as a share of the speed that gravity adds in a step. It lets elastic
    /// balls lie still, and is so small that a moving crowd loses no energy to it.
    STILLNESS: f32 = 1.0 / 4096.0;
    /// An approach rests if the acceleration that closes the contact could cause it in this many
    /// steps. A rebound any slower would be over before the solver could see it.
    REST_STEPS: f32 = 2.0;
    /// In smaller radii a step: the fastest approach that rests inside a pile, or at restitution 0.
    /// A pair sinks at most this far before its contact acts.
    SINKING: f32 = 0.05;
    /// In smaller radii a step: the fastest approach that a contact takes at restitution 0, if it
    /// is seen coming. It exceeds `LANDING_TRAVEL`, so a pile lands on contacts.
    CATCHING: f32 = 0.8;
    /// A contact loads its balls if it gives them this share of gravity's acceleration. Balls that
    /// merely lie side by side stay below it.
    LOADING: f32 = 0.125;
    /// In px/tick. Slower speeds become zero before they decay into slow subnormal numbers.
    NEGLIGIBLE_SPEED: f32 = 1e-12;

    // ---- Resting contacts ----

    /// The overlap planned for the foot of a settled pile, as a share of a diameter. A wedged ball
    /// bears up to five times the mean load, and must stay under 5%.
    PILE_SAG: f32 = 0.0075;
    /// In px: how far the heaviest ball may sink when the lightest ones bear it. A viewer can see
    /// a whole pixel, and the solver warns there.
    SEAT_SAG: f32 = 0.4;
    /// Stacks and heaps stand taller than a level pile, so loads are planned for this many balls
    /// on top of each other, if there are as many.
    HEAP_HEIGHT: usize = 32;
    /// A spring pushes with at most this many times the weight of the deepest column. More could
    /// only come from walls that squeeze, and would throw the balls when they are let go.
    MOST_FORCE: f32 = 6.0;
    /// In radii a tick: the fastest that a spring parts two balls, however deep their overlap.
    PUSH_SPEED: f32 = 0.005;
    /// The most that a spring opens in a tick, as a share of its overlap or, if that is more, of the
    /// overlap at its greatest force. An impact beside a contact can leave an overlap of its speed ×
    /// a step, and a stiff spring that opened it as fast would keep a crowd rattling.
    OPENING: f32 = 0.1;
    /// A contact's force relaxes at this many times the inverse of its age. A blow then dies away
    /// in the time that it took to build, whatever the masses, and a heavy ball does not rebound.
    RELAXATION_BY_AGE: f32 = 8.0;
    /// The least rate of relaxation, a tick. It calms a pile within a few hundred ticks.
    LEAST_RELAXATION: f32 = 0.06;
    /// The greatest share of a force that relaxes in one substep, which keeps the pass stable.
    MOST_RELAXATION: f32 = 0.25;
    /// Substeps to stop a ball within a tenth of a radius, for each radius that it moves in a tick.
    /// A ball M times as heavy as those that stop it needs √M times as many.
    BLOW_SUBSTEPS: f32 = 37.0;
    /// In a tick. With fewer, a contact is too soft for the slow approaches that it must absorb.
    LEAST_SUBSTEPS: f32 = 8.0;
    /// In a tick. Enough to seat a ball on others 10,000 times lighter.
    MOST_SUBSTEPS: f32 = 512.0;
    /// Balls × substeps a tick that any scene may spend on weight: some milliseconds on a CPU.
    WEIGHT_BUDGET: f32 = 2_097_152.0;
    /// Likewise for blows. It is less, since one fast ball is enough to ask for them.
    BLOW_BUDGET: f32 = 65_536.0;
    /// The solver warns when it expects this many times `PILE_SAG`.
    MOST_OVERLOAD: f32 = 4.0;

    // ---- Overlap that no load explains ----

    /// An overlap up to this share of the touching distance counts as touching.
    SLOP: f32 = 0.001;
    /// Under gravity, overlap past this share of the touching distance is moved apart. It is above
    /// what the springs allow a wedged ball.
    SUNKEN: f32 = 0.04;
    /// The share of a pair's excess overlap that one step removes. A ball in a row has a partner
    /// on each side, and more would overshoot.
    PARTING_SHARE: f32 = 0.5;
    /// In radii a tick: the fastest that a ball is moved out of others, so that it looks smooth.
    PARTING_SPEED: f32 = 0.1;
    /// The slope by which a sunken pair's normal turns, for each touching distance of excess.
    TILT: f32 = 10.0;
    /// The greatest such slope. It lifts a squeezed ball against its weight, and still parts it.
    MOST_TILT: f32 = 0.3;
    /// A ball is paired with at most this many of its own size. Only a heap on one point has so
    /// many, and all its pairs would take quadratic time and memory.
    MOST_PARTNERS: usize = 32;

    // ---- Obstacles ----

    /// In radii: the gap within which a ball touches an obstacle.
    TOUCHING: f32 = 1e-5;
    /// An approach under this share of the speed is a graze, whose time is ill-conditioned.
    GRAZING: f32 = 0.1;
    /// In radii: the most that a sliding ball may enter the end of a piece without striking it.
    MOST_LEEWAY: f32 = 0.125;
    /// In one search for a time of impact. A straight piece takes one, and a curve about five.
    MOST_ADVANCES: u32 = 32;
    /// In radii: the most that the closing acceleration × time² may be in a glide. A tighter curve
    /// is taken in bounces.
    MOST_GLIDE: f32 = 0.5;
    /// The surfaces that one ball leans on at a time. Two fix it, and a third wedges it.
    MOST_LEANS: usize = 3;
    /// Turns that those take in a substep.
    LEAN_ROUNDS: u32 = 2;
    /// Likewise before the first substep, which has no warm start.
    FIRST_LEAN_ROUNDS: u32 = 4;
    /// Two surfaces face each other if the cosine between their normals is below this.
    FACING: f32 = -0.1;
    /// The least squared sine between two surfaces that wedge a ball. Nearly parallel ones would
    /// take a force without limit.
    LEAST_WEDGE: f32 = 1e-3;
    /// In radii: a centre comes no nearer to an obstacle than this, however it is pushed.
    CORE: f32 = 0.25;
    /// Moves out of obstacles that a ball gets in a step. Four bring it out from the core.
    MOST_NUDGES: u32 = 6;
    /// In radians a step, for a turning obstacle. Its series for the angle hold to twice this.
    MOST_TURN: f32 = 0.125;
    /// Cells of the distance field, for each piece. They are then a quarter of a peg's spacing.
    CELLS_A_PIECE: usize = 16;
    /// With fewer, too many balls would seem to be near a long wall.
    LEAST_FIELD_CELLS: usize = 1 << 14;
    /// More would not stay in a cache.
    MOST_FIELD_CELLS: usize = 1 << 18;
    /// In cells: how far the field looks. A ball that reaches further searches the tree.
    FIELD_HORIZON: f32 = 16.0;

    // ---- Steps ----

    /// In a tick.
    MOST_STEPS: f32 = 64.0;
    /// The share of the balls whose speed sets the number of steps. The faster ones search further
    /// instead, so that one thrown ball does not slow a large scene.
    PACED: f32 = 0.9;
    /// Likewise where balls land on a pile.
    PACED_WHILE_LANDING: f32 = 0.99;
    /// In radii: the most that gravity × step² may be, so that a slow fall is seen coming.
    FALL: f32 = 0.05;

    // ---- The CPU solver ----

    /// Stiffness × substep² that one Gauss–Seidel pass holds. The pass itself acts as a spring of
    /// 1, and the wider the gap between the two, the more relaxation damps.
    CPU_STIFFNESS: f32 = 0.6;
    /// Past this share of the tolerated overlap a contact is wedged. That is twice the planned sag.
    WEDGED: f32 = 0.375;
    /// The share of its stiffness that a spring gains once it is wedged. A flaw in a crystal bears
    /// ten times the mean load, on too few contacts to need damping. The sum stays under 1.
    HARDENING: f32 = 0.6;
    /// Substeps a tick that the CPU spends on weight, however many the balls.
    CPU_SUBSTEPS: f32 = 32.0;
    /// In radii a step, for the paced balls. Impacts are exact at any speed, and this keeps the
    /// grid's cells small.
    TRAVEL: f32 = 0.8;
    /// In median radii a step: the travel from which a ball has twice the usual reach.
    OUTLIER_TRAVEL: f32 = 2.4;
    /// The share of the balls that may be that fast. Their impacts are replayed one by one, and those
    /// of a hot cloud in a cold gas would cost more than another step for all.
    FAST_OUTLIERS: f32 = 0.03;
    /// In a gas the small balls are the fast ones, but the median ball sizes the cells. So for the
    /// pace a smaller ball counts as that large, up to this many times its own radius.
    MOST_ENLARGEMENT: f32 = 4.0;
    /// In radii a step. Where even `MOST_STEPS` leave more, a tick covers less time instead.
    MOST_TRAVEL: f32 = 3.2;
    /// Up to this many balls can afford any speed.
    UNHURRIED_BALLS: usize = 256;
    /// Up to this many balls share one cell, so every pair is tested and speed needs no steps.
    FEW_BALLS: usize = 24;
    /// In radii: the skin of the contact list, which holds until a ball has moved as far.
    SKIN: f32 = 0.05;
    /// A contact keeps its normal through a step, so its balls may slide at most this share of the
    /// touching distance in one.
    MOST_SLIDE: f32 = 0.32;
    /// Blocks of pairs that go through each stage of their work together. More are no quicker.
    WAVE: usize = 4;
    /// Fewer balls than this are one task, so the order of all their impacts is exact.
    ONE_TASK: usize = 4096;
    /// Where contacts deflect more than one ball in this many, a search of the whole strip is quicker
    /// than one around each.
    DEFLECTED_ONE_IN: usize = 3;
    /// Larger scenes order impacts to one of this many slices of a step, in which the bulk of the
    /// balls moves about 1% of a diameter.
    SLICES: usize = 32;
    /// Bounces a ball in a step. A jammed or collapsing cluster would collide without end.
    RATION: f32 = 16.0;
    /// Bounces a tick that a small scene shares out instead, for long chains such as a light ball
    /// between a heavy one and a wall.
    SHARED_RATION: f32 = 32_768.0;
    /// Bounces a step for balls that are inside each other, which no number of bounces will free.
    OVERLAPPED_RATION: u32 = 8;
    /// How many more times a ball may bounce off walls once its ration is spent.
    WALL_ALLOWANCE: u32 = 64;
    /// In reaches of the bulk: the radius from which a ball that has bounced searches on its own.
    LARGE: f32 = 8.0;
    /// Such a ball searches as far ahead as it has taken for this many hits.
    HORIZON_HITS: f32 = 4.0;
    /// In steps: the least that it searches ahead, so that time moves on.
    LEAST_HORIZON: f32 = 1.0 / 1024.0;
    /// How many of the balls that were last knocked out of their cells each search also tests.
    STRAYS: usize = 32;
    /// Past this many places along a row, the sixteen balls of a block are searched one by one.
    /// It is even, and each place takes a bit of a word.
    MOST_SHIFTS: usize = 30;
    /// Balls in a strip, to be worth a task.
    LEAST_STRIP_BALLS: usize = 4096;
    /// Balls in a strip, to fit a core's second-level cache.
    MOST_STRIP_BALLS: usize = 8192;
    /// Rows in a strip. A thinner one would be mostly seam.
    LEAST_ROWS: usize = 4;
    /// Cells are laid out this many times as large as needed, so that the layout lasts a while.
    HEADROOM: f32 = 1.06;
    /// The factor by which the median of a sample of mixed reaches may differ from step to step.
    MEDIAN_NOISE: f32 = 1.25;
    /// The most cells that a row may have for each of its balls, so memory follows the count.
    CELLS_A_BALL: usize = 3;
    /// The reaches of the bulk differ by at most this factor, which limits the balls in a cell.
    BULK_RATIO: f32 = 8.0;
    /// In reaches. In tall, narrow cells most of a ball's neighbours are the next few in its own
    /// row, and the rest are one short run in another.
    CELL_WIDTH: f32 = 0.67;
    /// In reaches; see `CELL_WIDTH`. Only a thin gas has rows this tall.
    TALLEST_CELL: f32 = 12.0;
    /// In reaches. With less, a ball would search four rows.
    SHORTEST_CELL: f32 = 3.0;
    /// Balls along a reach of a row. A dense crowd gets lower rows, so that the run which a ball
    /// searches in one is seldom longer than the sixteen that are tested at once.
    ROW_DENSITY: f32 = 1.8;

    // ---- The GPU solver ----

    /// A Jacobi pass corrects a crowded ball by this many times its share. Past 4/3 it diverges.
    OVER_RELAXATION: f32 = 1.2;
    /// The same between rough balls, where friction takes the rest of that room.
    ROUGH_RELAXATION: f32 = 0.95;
    /// Friction counts a ball's mass over this many times its links, which all turn it.
    GRIP_SPLIT: f32 = 1.5;
    /// The most nodes of the obstacles' tree that one search looks at, which bounds its time.
    MOST_NODES: u32 = 2048;
    /// Like `CPU_STIFFNESS`. In a close pack a Jacobi pass is a spring of `OVER_RELAXATION` / 3.
    GPU_STIFFNESS: f32 = 0.25;
    /// Substeps a tick that the GPU spends on weight, however many the balls.
    GPU_SUBSTEPS: f32 = 128.0;
    /// While balls land, a large scene gets up to this many times the substeps of its weight.
    GPU_BLOW_FACTOR: f32 = 2.0;
    /// In smaller radii: the gap up to which two balls are linked. It covers a resting approach.
    LINK_GAP: f32 = 0.24;
    /// In radii of a level's largest ball: a cell's side. A search then spans two or three rows.
    CELL_RADII: f32 = 3.0;
    /// How many cells the fastest ball may cross in a step. It searches seven times the square.
    MOST_CELLS_CROSSED: f32 = 16.0;
    /// The most rows and balls that one search looks at, which bounds the time of a dispatch.
    MOST_SEARCH: usize = 16_384;
    /// The most balls of one cell that the sort puts in order, which takes quadratic time.
    MOST_IN_CELL: u32 = 4096;
    /// In smaller radii a tick. Faster impacts are counted, as their order shows in the result.
    HARD_APPROACH: f32 = 0.02;
    /// In smaller radii. Balls that an unresolved impact would leave deeper stop where they meet.
    STALL_DEPTH: f32 = 0.2;
    /// In smaller radii: the overlap under load that the GPU reports, if it lasts.
    SQUASH_DEPTH: f32 = 0.2;
    /// Rounds of impacts in a step that are dispatched over the whole device.
    MOST_ROUNDS: u32 = 32;
    /// The longest list of impacts that one workgroup takes on, for the rounds after those.
    MOST_TAIL: u32 = 1024;
    /// Such rounds in a step.
    MOST_TAIL_ROUNDS: u32 = 96;
    /// The rows and balls that one thread may search in them, which bounds their time.
    MOST_TAIL_WORK: u32 = 32_768;
    /// Such rounds in the first dispatch. Most steps need no more.
    FIRST_BATCH: u32 = 3;
    /// The factor by which each later dispatch raises their total, so that few are wasted.
    BATCH_GROWTH: u32 = 6;
    /// In radii a step, for the paced balls. A search then stays within the next cells.
    GPU_TRAVEL: f32 = 1.0;
    /// Likewise where balls land on a pile, and must meet its contacts before they are deep in it.
    LANDING_TRAVEL: f32 = 0.33;
    /// The most steps a tick for the sake of those two. Faster crowds search further instead.
    MOST_STEPS_FOR_SPEED: f32 = 16.0;
    /// Hard impacts a ball in a step. Rounds keep impacts in order only ball by ball, which is
    /// enough while few balls have two.
    IMPACTS_A_STEP: f32 = 0.5;
    /// The most steps a tick for the sake of that.
    MOST_STEPS_FOR_IMPACTS: f32 = 8.0;
    /// How often the fastest of a few balls may cross the world in a step. Each wall takes a round.
    MOST_CROSSINGS: f32 = 8.0;
    /// In radii of the smallest ball: the most that gravity × step² may be, to stay in `LINK_GAP`.
    MOST_FALL: f32 = 1.0 / 6.0;
    /// Between radii in a large scene. A ball that large in a gas is struck 25 times a step.
    MOST_RADIUS_RATIO: f32 = 256.0;
    /// The world's side in radii, at which an `f32` still resolves a sixteenth of a radius.
    MOST_WORLD_RADII: f32 = 1_048_576.0;
}
