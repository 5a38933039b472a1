//! Booleans that are packed into one word of a row, and read as fields would be.

/// Declares the bits of a row's `flags` field, each with the methods that read and write it.
macro_rules! named_flags {
    ($visibility:vis struct $name:ident: $bits:ty, in $owner:ty {
        $($(#[doc = $doc:literal])* $flag:ident = $bit:literal $(, get $get:ident)? $(, set $set:ident)?;)+
    }) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            $visibility struct $name: $bits {
                $($(#[doc = $doc])* const $flag = 1 << $bit;)+
            }
        }

        impl $owner {$(
            $(
                #[inline(always)]
                pub fn $get(&self) -> bool {
                    self.flags.contains($name::$flag)
                }
            )?
            $(
                #[inline(always)]
                pub fn $set(&mut self, value: bool) {
                    self.flags.set($name::$flag, value);
                }
            )?
        )+}
    };
}

pub(crate) use named_flags;
