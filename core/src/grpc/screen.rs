//! Refuses what no field of any request may hold: NUL, which PostgreSQL cannot store, and unknown enum values.

use std::sync::LazyLock;

use prost::{Message, Name};
use prost_reflect::{DescriptorPool, DynamicMessage, FieldDescriptor, ReflectMessage, Value};
use teak_proto::pb;

use crate::error::{Result, invalid};

pub static CONTRACTS: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(teak_proto::DESCRIPTORS).expect("the build checked the contracts"));

pub fn check<M: Message + Name>(message: &M) -> Result<()> {
    let descriptor = CONTRACTS.get_message_by_name(&M::full_name()).expect("requests are in the contracts");
    check_fields(&DynamicMessage::decode(descriptor, &*message.encode_to_vec()).map_err(anyhow::Error::from)?)
}

fn check_fields(message: &DynamicMessage) -> Result<()> {
    message.fields().try_for_each(|(field, value)| check_value(field.json_name(), &field, value))
}

fn check_value(name: &str, field: &FieldDescriptor, value: &Value) -> Result<()> {
    match value {
        Value::String(text) if text.contains('\0') => Err(invalid(format!("{name}: text cannot hold NUL (U+0000)"))),
        Value::EnumNumber(number) if field.kind().as_enum().is_some_and(|kind| kind.get_value(*number).is_none()) => {
            Err(invalid(format!("{name}: {number} is not one of its values")))
        }
        Value::List(items) => items.iter().try_for_each(|item| check_value(name, field, item)),
        Value::Message(inner) => match inner.descriptor().name() {
            // Each item fails alone, so the bulk call checks them one by one.
            pb::BulkItem::NAME => Ok(()),
            pb::Strings::NAME => inner.fields().try_for_each(|(field, value)| check_value(name, &field, value)),
            _ => check_fields(inner),
        },
        _ => Ok(()),
    }
}
