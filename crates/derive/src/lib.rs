//! The `Fields` and `Value` derive macros. Use them through the `fairshot` crate.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Expr, ExprRange, Field, Ident, RangeLimits, Visibility};

/// Describes a struct's fields to Fairshot. The `Fields` trait lists the attributes.
#[proc_macro_derive(Fields, attributes(field))]
pub fn derive_fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as DeriveInput);
    implement(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets a field hold an enum whose variants hold nothing.
#[proc_macro_derive(Value)]
pub fn derive_value(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as DeriveInput);
    implement_value(&input).unwrap_or_else(Error::into_compile_error).into()
}

fn implement_value(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let variants: Vec<&Ident> = match &input.data {
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            data.variants.iter().map(|variant| &variant.ident).collect()
        }
        _ => Vec::new(),
    };
    let Some(first) = variants.first() else {
        return Err(Error::new_spanned(name, "only an enum of plain variants can derive Value"));
    };
    let (count, numbers) = (variants.len(), (0..).take(variants.len()).collect::<Vec<i32>>());
    let field = quote!(::fairshot::schema::Field);
    Ok(quote! {
        impl ::fairshot::schema::Value for #name {
            const FIELD: #field = #field::one_of(#count);

            #[inline]
            fn read(words: &[i32], _: #field) -> Self {
                match words[0] {
                    #(#numbers => Self::#variants,)*
                    _ => Self::#first,
                }
            }

            #[inline]
            fn write(self, words: &mut [i32], _: #field) -> bool {
                words[0] = match self {
                    #(Self::#variants => #numbers,)*
                };
                true
            }
        }
    })
}

fn implement(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(name, "only a struct can derive Fields"));
    };
    let value = quote!(::fairshot::schema::Value);
    let (mut descriptions, mut reads, mut writes) = (Vec::new(), Vec::new(), Vec::new());
    let mut offset = quote!(0);
    for (index, field) in data.fields.iter().enumerate() {
        let Field { ident: Some(member), ty, .. } = field else {
            return Err(Error::new_spanned(field, "every field needs a name"));
        };
        let described = quote!(const { <Self as ::fairshot::schema::Fields>::FIELDS[#index] });
        descriptions.push(describe(field, member, is_public(&input.vis) && is_public(&field.vis))?);
        reads.push(quote!(#member: <#ty as #value>::read(&words[#offset..], #described)));
        writes.push(quote!(#value::write(self.#member, &mut words[#offset..], #described)));
        offset = quote!(#offset + <#ty as #value>::FIELD.words());
    }
    Ok(quote! {
        impl ::fairshot::schema::Fields for #name {
            const NAME: &'static str = stringify!(#name);
            const FIELDS: &'static [::fairshot::schema::Field] = &[#(#descriptions),*];

            // So that fields which the caller has no use for cost nothing.
            #[inline(always)]
            fn read(words: &[i32]) -> Self {
                let words = &words[..#offset];
                Self { #(#reads),* }
            }

            #[inline(always)]
            fn write(&self, words: &mut [i32]) -> bool {
                let words = &mut words[..#offset];
                true #(& #writes)*
            }
        }
    })
}

/// Turns `#[field(...)]` into a chain of `Field` builder calls.
fn describe(field: &Field, member: &Ident, public: bool) -> syn::Result<TokenStream> {
    let (mut step, mut range, mut flags) = (quote!(), quote!(), quote!());
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("field")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("step") {
                let size: Expr = meta.value()?.parse()?;
                step = quote!(.step(#size));
            } else if meta.path.is_ident("range") {
                let ExprRange {
                    start: Some(low),
                    limits: RangeLimits::Closed(_),
                    end: Some(high),
                    ..
                } = meta.value()?.parse()?
                else {
                    return Err(meta.error("write the range as `low..=high`"));
                };
                range = quote!(.range((#low) as f64, (#high) as f64));
            } else if meta.path.is_ident("audience") {
                let audience: Ident = meta.value()?.parse()?;
                flags.extend(quote!(.audience(::fairshot::schema::Audience::#audience)));
            } else if meta.path.is_ident("interpolate") {
                flags.extend(quote!(.interpolate()));
            } else {
                return Err(meta.error("expected `range`, `step`, `interpolate` or `audience`"));
            }
            Ok(())
        })?;
    }
    let ty = &field.ty;
    let plain = quote!(::fairshot::schema::Field::of::<#ty>().member(stringify!(#member), #public));
    // The range is counted in steps, so the step comes first.
    Ok(quote!(#plain #step #range #flags))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}
