#![feature(no_core, lang_items, intrinsics, rustc_attrs)]
#![no_core]
#![allow(internal_features)]
#[lang = "pointee_sized"] pub trait PointeeSized {}
#[lang = "meta_sized"] pub trait MetaSized: PointeeSized {}
#[lang = "sized"] pub trait Sized: MetaSized {}
#[lang = "copy"] pub trait Copy {}
impl Copy for f64 {}
#[rustc_intrinsic] fn sinf64(x: f64) -> f64;
#[no_mangle] pub fn wave(x: f64) -> f64 { sinf64(x) }
