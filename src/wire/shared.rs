//! Sends what an `Arc` holds once, and from then on only its address.
//!
//! A snapshot shares its scene and its history with the one before, and they can be megabytes. Each
//! end remembers the values that were lately mentioned. The two agree as long as every message is
//! read, in order, and both call [`forget_unmentioned`] after the same ones.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The sender holds its values too, so that no address is used again and none is changed in place.
struct Remembered {
    value: Arc<dyn Any + Send + Sync>,
    was_mentioned: bool,
}

thread_local! {
    static BY_ADDRESS: RefCell<HashMap<usize, Remembered>> = RefCell::default();
}

#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
pub fn forget_unmentioned() {
    BY_ADDRESS.with_borrow_mut(|all| all.retain(|_, it| std::mem::take(&mut it.was_mentioned)));
}

/// Returns whether it is new.
fn remember(address: usize, value: Arc<dyn Any + Send + Sync>) -> bool {
    let entry = Remembered {
        value,
        was_mentioned: true,
    };
    BY_ADDRESS.with_borrow_mut(|all| all.insert(address, entry).is_none())
}

pub fn serialize<T, S>(value: &Arc<T>, to: S) -> Result<S::Ok, S::Error>
where
    T: Serialize + Any + Send + Sync,
    S: Serializer,
{
    let address = Arc::as_ptr(value).addr();
    let is_new = remember(address, value.clone());
    (address, is_new.then_some(&**value)).serialize(to)
}

pub fn deserialize<'de, T, D>(from: D) -> Result<Arc<T>, D::Error>
where
    T: DeserializeOwned + Any + Send + Sync,
    D: Deserializer<'de>,
{
    let (address, sent) = <(usize, Option<T>)>::deserialize(from)?;
    let recall = || BY_ADDRESS.with_borrow(|all| all.get(&address)?.value.clone().downcast().ok());
    let value = (sent.map(Arc::new).or_else(recall))
        .ok_or_else(|| D::Error::custom("a message was missed"))?;
    remember(address, value.clone());
    Ok(value)
}

/// The same for every `Arc` of a collection or an `Option`.
pub mod each {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(bound = "T: Serialize + DeserializeOwned + Any + Send + Sync")]
    struct Item<T>(#[serde(with = "super")] Arc<T>);

    pub fn serialize<'a, T, S>(
        all: impl IntoIterator<Item = &'a Arc<T>>,
        to: S,
    ) -> Result<S::Ok, S::Error>
    where
        T: Serialize + DeserializeOwned + Any + Send + Sync,
        S: Serializer,
    {
        to.collect_seq(all.into_iter().cloned().map(Item))
    }

    pub fn deserialize<'de, C, T, D>(from: D) -> Result<C, D::Error>
    where
        C: Gather<T>,
        T: Serialize + DeserializeOwned + Any + Send + Sync,
        D: Deserializer<'de>,
    {
        let items = Vec::<Item<T>>::deserialize(from)?;
        Ok(C::gather(items.into_iter().map(|item| item.0)))
    }

    pub trait Gather<T> {
        fn gather(items: impl Iterator<Item = Arc<T>>) -> Self;
    }

    impl<T> Gather<T> for Option<Arc<T>> {
        fn gather(mut items: impl Iterator<Item = Arc<T>>) -> Self {
            items.next()
        }
    }

    impl<T> Gather<T> for std::collections::VecDeque<Arc<T>> {
        fn gather(items: impl Iterator<Item = Arc<T>>) -> Self {
            items.collect()
        }
    }
}
