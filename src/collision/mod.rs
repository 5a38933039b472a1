//! Who meets whom, where, and when.
//!
//! [`SceneCollision`] keeps the objects and colliders (`store`), their spatial indexes (`index`)
//! and the pairs in contact (`pairs`). In a step it fills a `frame`: the `broad_phase` makes
//! `links`, the `narrow_phase` measures them and hides `seams`, physics moves the bodies and
//! reports `strays`, the `survey` sees what touched, and `status` turns that into `notices`.

mod activity;
mod broad_phase;
mod casts;
mod classes;
mod collider;
mod events;
mod faces;
pub(crate) mod frame;
mod index;
mod links;
mod load;
mod manager;
mod narrow_phase;
mod notices;
mod one_way;
mod pairs;
mod pieces;
mod placed;
mod proxies;
mod queries;
mod query_filter;
mod scene_collision;
mod seams;
mod status;
mod store;
mod strays;
mod survey;
mod view;

pub(crate) use activity::LINGER_STEPS;
pub use casts::CastHit;
pub use collider::Collider;
pub(crate) use collider::{Filter, Traits};
pub use events::{Event, ExitReason, Hit, Phase};
pub use manager::{Channel, CollisionManager, Interaction, ProfileId};
pub(crate) use notices::Announcement;
pub use placed::Overlap;
pub(crate) use proxies::{Launch, MARGIN};
pub(crate) use queries::Found;
pub use queries::Nearest;
pub use query_filter::QueryFilter;
pub use scene_collision::SceneCollision;
pub(crate) use store::{ObjectRow, State};
pub use view::Offscreen;
