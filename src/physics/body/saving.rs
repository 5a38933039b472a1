//! Rigidbodies as records, with the forces that wait for them and the paces of their moves.

use super::forces::{Forces, Lasting, Waiting, Wrench};
use super::paces::{Paces, Stride};
use super::rigidbody::{Rigidbody, RigidbodyType};
use super::spin::{Extras, Spin};
use super::state::RigidbodyState;
use crate::error::Error;
use crate::format::caches::{self, Caches};
use crate::format::{check_position, check_wide, ensure, mirror, records};
use crate::ids::{ObjectId, RigidbodyId};
use crate::limits::{
    MAX_ANGULAR_SPEED, MAX_INERTIA, MAX_SPEED, MAX_STEP_RATE, MIN_INERTIA, check_range,
    check_vector,
};
use crate::math::{DVec2, Vec2};
use crate::physics::character::CharacterState;
use crate::physics::island::MOVING;
use crate::shape::MassProperties;
use crate::storage::RowIndex;
use crate::world::World;

mirror!(
    records::BodyType,
    RigidbodyType {
        Static,
        Kinematic,
        Dynamic
    }
);

/// Beyond any sum of forces, areas or moments, and still finite when a step multiplies it.
const MAX_SUM: f64 = 1e100;

impl RigidbodyState {
    pub(in crate::physics) fn save(
        &self,
        key: RigidbodyId,
        object: u32,
    ) -> (records::Body, caches::Body) {
        let Self {
            ref rigidbody,
            rest,
            is_dropping,
            is_crushed,
            is_agitated,
            has_sunk,
            is_borne,
            was_substepped,
        } = *self;
        let Rigidbody {
            velocity,
            mass,
            gravity_scale,
            drag,
            body_type,
            is_upside_down,
            ref character_state,
            ref extras,
        } = *rigidbody;
        let record = records::Body {
            key,
            object,
            body_type: records::BodyType::of(body_type),
            velocity,
            mass,
            gravity_scale,
            drag,
            is_upside_down,
            is_dropping,
            is_crushed,
            character: character_state.as_ref().map(|it| Box::new(it.save())),
            extras: extras.as_ref().map(|it| Box::new(it.save())),
        };
        (
            record,
            caches::Body {
                rest,
                is_agitated,
                has_sunk,
                is_borne,
                was_substepped,
            },
        )
    }

    pub(in crate::physics) fn load(
        record: &records::Body,
        cache: Option<&caches::Body>,
    ) -> Result<Self, Error> {
        let rigidbody = Rigidbody {
            velocity: record.velocity,
            mass: record.mass,
            gravity_scale: record.gravity_scale,
            drag: record.drag,
            body_type: record.body_type.get(),
            is_upside_down: record.is_upside_down,
            character_state: record
                .character
                .as_deref()
                .map(CharacterState::load)
                .transpose()?
                .map(Box::new),
            extras: record
                .extras
                .as_deref()
                .map(Extras::load)
                .transpose()?
                .map(Box::new),
        };
        rigidbody.validate()?;
        // A speed that was held to the limit may have been rounded past it.
        check_vector("velocity", rigidbody.velocity, 2.0 * MAX_SPEED)?;
        let may_move =
            rigidbody.body_type != RigidbodyType::Static || rigidbody.velocity == Vec2::ZERO;
        ensure(
            may_move,
            "a static body's velocity",
            rigidbody.velocity,
            "zero",
        )?;
        let least = if rigidbody.spins_freely() {
            MIN_INERTIA
        } else {
            0.0
        };
        check_range("inertia", rigidbody.inertia(), least, MAX_INERTIA)?;

        let mut state = Self {
            rigidbody,
            is_dropping: record.is_dropping,
            is_crushed: record.is_crushed,
            rest: MOVING,
            ..Self::ABSENT
        };
        if let Some(&caches::Body {
            rest,
            is_agitated,
            has_sunk,
            is_borne,
            was_substepped,
        }) = cache
        {
            state = Self {
                rest,
                is_agitated,
                has_sunk,
                is_borne,
                was_substepped,
                ..state
            };
        }
        Ok(state)
    }
}

impl Extras {
    fn save(&self) -> records::Extras {
        let Self {
            wants_spin,
            spin,
            density,
            inertia: set_inertia,
            center: set_center,
            gravity,
            solid,
        } = *self;
        let Spin {
            angular_velocity,
            angular_drag,
            inertia,
            center,
        } = spin;
        let MassProperties {
            area,
            centroid,
            moment,
        } = solid;
        records::Extras {
            wants_spin,
            angular_velocity,
            angular_drag,
            inertia,
            center,
            density,
            set_inertia,
            set_center,
            gravity,
            area,
            centroid,
            moment,
        }
    }

    /// Its rigidbody checks the rest.
    fn load(record: &records::Extras) -> Result<Self, Error> {
        check_range(
            "angular velocity",
            record.angular_velocity,
            -MAX_ANGULAR_SPEED,
            MAX_ANGULAR_SPEED,
        )?;
        check_position("center of mass", record.center.wide(), 4.0)?;
        check_position("a body's centroid", record.centroid, 4.0)?;
        check_wide("a body's area", record.area, 0.0, MAX_SUM)?;
        check_wide("a body's moment", record.moment, -MAX_SUM, MAX_SUM)?;
        Ok(Self {
            wants_spin: record.wants_spin,
            spin: Spin {
                angular_velocity: record.angular_velocity,
                angular_drag: record.angular_drag,
                inertia: record.inertia,
                center: record.center,
            },
            density: record.density,
            inertia: record.set_inertia,
            center: record.set_center,
            gravity: record.gravity,
            solid: MassProperties {
                area: record.area,
                centroid: record.centroid,
                moment: record.moment,
            },
        })
    }
}

impl Wrench {
    fn save(self) -> (DVec2, f64) {
        let Self { force, torque } = self;
        (force, torque)
    }

    fn load((force, torque): (DVec2, f64)) -> Result<Self, Error> {
        let check = |part| check_wide("a force", part, -MAX_SUM, MAX_SUM);
        [force.x, force.y, torque].into_iter().try_for_each(check)?;
        Ok(Self { force, torque })
    }
}

impl Forces {
    pub(in crate::physics) fn save(
        &self,
        place_of: impl Fn(ObjectId) -> Option<u32>,
    ) -> (Vec<records::Force>, Vec<records::LastingForce>) {
        let Self {
            waiting,
            rows,
            lasting,
        } = self;
        let save = |Waiting {
                        object,
                        for_step,
                        for_frame,
                    }| {
            Some(records::Force {
                object: place_of(object)?,
                for_step: for_step.save(),
                for_frame: for_frame.save(),
            })
        };
        let mut forces: Vec<_> = rows.iter().filter_map(|&row| save(waiting[row])).collect();
        forces.sort_by_key(|force| force.object);
        let save = |Lasting {
                        object,
                        force,
                        steps,
                        row: _,
                    }| {
            Some(records::LastingForce {
                object: place_of(object)?,
                force: force.save(),
                steps,
            })
        };
        let mut lasting: Vec<_> = lasting.iter().copied().filter_map(save).collect();
        lasting.sort_by_key(|force| force.object);
        (forces, lasting)
    }

    pub(in crate::physics) fn load(
        record: &records::Physics,
        world: &World,
    ) -> Result<Self, Error> {
        let mut forces = Self::default();
        for force in &record.forces {
            let row = world.object_at(force.object)?;
            let object = world.objects[row].id;
            forces.add(row, object, Wrench::load(force.for_step)?, true);
            forces.add(row, object, Wrench::load(force.for_frame)?, false);
        }
        for &records::LastingForce {
            object,
            force,
            steps,
        } in &record.lasting_forces
        {
            check_wide("a force's steps", steps, 0.0, (MAX_STEP_RATE + 1.0).into())?;
            let row = world.object_at(object)?;
            forces.lasting.push(Lasting {
                row,
                object: world.objects[row].id,
                force: Wrench::load(force)?,
                steps,
            });
        }
        Ok(forces)
    }
}

impl Paces {
    /// Strides from before the last frame count for nothing.
    pub(in crate::physics) fn save(
        &self,
        place_of: impl Fn(ObjectId) -> Option<u32>,
        caches: &mut Caches,
    ) {
        let Self {
            ref strides,
            frame: last,
            steps,
        } = *self;
        let save = |&Stride {
                        object,
                        frame,
                        translation,
                        is_steady,
                    }: &Stride| {
            let object = place_of(object).filter(|_| frame >= last)?;
            Some(caches::Stride {
                object,
                translation,
                is_for_next_frame: frame > last,
                is_steady,
            })
        };
        caches.strides = strides.iter().filter_map(save).collect();
        caches.strides.sort_by_key(|stride| stride.object);
        caches.frame_steps = steps;
    }

    pub(in crate::physics) fn load(caches: &Caches, world: &World) -> Result<Self, Error> {
        let steps = caches.frame_steps;
        // A frame is no shorter than the least `f32`, unless it takes no time at all.
        let least = if steps == 0.0 { 0.0 } else { 1.0 / MAX_SUM };
        check_wide("a frame's steps", steps, least, MAX_SUM)?;
        let mut paces = Self {
            strides: Default::default(),
            frame: 0,
            steps,
        };
        for &caches::Stride {
            object,
            translation,
            is_for_next_frame,
            is_steady,
        } in &caches.strides
        {
            check_position("a frame's move", translation, 1e9)?;
            let row = world.object_at(object)?;
            let count = paces.strides.len().max(row.get() + 1);
            paces.strides.resize(count, Stride::default());
            paces.strides[row] = Stride {
                object: world.objects[row].id,
                frame: is_for_next_frame.into(),
                translation,
                is_steady,
            };
        }
        Ok(paces)
    }
}
