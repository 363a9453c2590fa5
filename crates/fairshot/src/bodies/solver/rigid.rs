use crate::bodies::frame::Matrix;
use crate::math::Vec3;

/// A velocity and a spin, a small move and turn, or an impulse and a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::bodies) struct Twist {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Twist {
    pub fn sliding(linear: Vec3) -> Self {
        Self { linear, angular: Vec3::ZERO }
    }

    /// The motion of the point at `arm` from the centre of mass.
    #[inline]
    pub fn at(&self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }
}

/// How readily something moves when it is pushed: the inverses of its mass and its inertia.
#[derive(Clone, Copy, Debug)]
pub(in crate::bodies) struct Mobility {
    pub linear: f32,
    pub angular: Matrix,
}

impl Mobility {
    pub const NONE: Self = Self { linear: 0.0, angular: Matrix::ZERO };

    /// Changes `twist` by an impulse through the centre of mass and a moment about it.
    #[inline]
    pub fn apply(&self, twist: &mut Twist, impulse: Vec3, moment: Vec3) {
        twist.linear += impulse * self.linear;
        twist.angular += self.angular * moment;
    }

    /// The speed that a point gains along `direction`, for a unit impulse that way.
    #[inline]
    pub fn along(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = arm.cross(direction);
        self.linear + lever.dot(self.angular * lever)
    }
}

/// A body as the solver sees it, along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(in crate::bodies) struct Rigid {
    /// Its velocity, which after the solve is the one that it leaves the tick with.
    pub velocity: Twist,
    /// After the solve, how far it moves and turns in the tick.
    pub travel: Twist,
    pub mobility: Mobility,
    pub inertia: Matrix,
}

impl Rigid {
    /// Something that keeps its velocity whatever it meets.
    pub fn immovable(velocity: Vec3) -> Self {
        let (velocity, travel) = (Twist::sliding(velocity), Twist::default());
        Self { velocity, travel, mobility: Mobility::NONE, inertia: Matrix::ZERO }
    }

    /// A mass that does not turn.
    pub fn particle(mass: f32, velocity: Vec3) -> Self {
        let mobility = Mobility { linear: 1.0 / mass, ..Mobility::NONE };
        Self { mobility, ..Self::immovable(velocity) }
    }

    #[inline]
    pub fn is_movable(&self) -> bool {
        self.mobility.linear > 0.0
    }

    #[inline]
    pub fn doubled_energy(&self) -> f32 {
        let Twist { linear, angular } = self.velocity;
        let sliding =
            if self.is_movable() { linear.length_squared() / self.mobility.linear } else { 0.0 };
        sliding + angular.dot(self.inertia * angular)
    }

    #[inline]
    pub fn push(&mut self, impulse: Vec3, arm: Vec3) {
        self.mobility.apply(&mut self.velocity, impulse, arm.cross(impulse));
    }
}
