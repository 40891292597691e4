//! Joins the states into one function.
//!
//! A state that others jump to follows a labelled block, so that a jump is a `break`. Waits have
//! cut most cycles, so the states can nearly always be ordered such that every jump goes forwards.
//! The others go back through the dispatch.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Ident, ItemFn, Lifetime, Result};

/// Blocks are nested no deeper, since rustc recurses on them.
const DEEPEST: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateId(usize);

/// What a resume point is known by.
pub enum Point {
    /// A path or a number.
    Constant(TokenStream),
    Name(syn::LitStr),
}

impl ToTokens for Point {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Point::Constant(path) => path.to_tokens(tokens),
            Point::Name(name) => {
                tokens.extend(quote!(const { evrecomp_runtime::label::named(#name) }))
            }
        }
    }
}

#[derive(Default)]
struct State {
    code: TokenStream,
    successors: BTreeSet<StateId>,
}

#[derive(Default)]
pub struct Machine {
    /// The first is the start.
    states: Vec<State>,
    points: Vec<(Point, StateId)>,
    /// Each label's state, and whether it has been defined.
    labels: BTreeMap<Ident, (StateId, bool)>,
    /// The scripts that this one hands over to.
    pub heirs: Vec<syn::Path>,
    /// The items in the body, which all states can use.
    pub items: TokenStream,
}

impl StateId {
    fn label(self) -> Lifetime {
        Lifetime::new(&format!("'state_{}", self.0), Span::mixed_site())
    }
}

impl Machine {
    pub fn state(&mut self) -> StateId {
        self.states.push(State::default());
        StateId(self.states.len() - 1)
    }

    pub fn resumed_at(&mut self, point: Point) -> StateId {
        let state = self.state();
        self.points.push((point, state));
        state
    }

    pub fn label(&mut self, name: Ident) -> StateId {
        if !self.labels.contains_key(&name) {
            let state = self.state();
            self.labels.insert(name.clone(), (state, false));
        }
        self.labels[&name].0
    }

    pub fn define_label(&mut self, name: Ident) -> Result<StateId> {
        let state = self.label(name.clone());
        match self.labels.insert(name.clone(), (state, true)) {
            Some((_, true)) => {
                Err(Error::new(name.span(), "this label is defined twice\nhelp: rename one"))
            }
            _ => Ok(state),
        }
    }

    pub fn append(&mut self, state: StateId, code: TokenStream) {
        self.states[state.0].code.extend(code);
    }

    /// The expression with which code in `from` goes on in `to`.
    pub fn jump(&mut self, from: StateId, to: StateId) -> TokenStream {
        self.states[from.0].successors.insert(to);
        let label = to.label();
        quote!(break #label)
    }

    /// The same as a statement.
    pub fn goto(&mut self, from: StateId, to: StateId) -> TokenStream {
        let jump = self.jump(from, to);
        quote!(#jump;)
    }

    /// Ends `from` by going on in `to`.
    pub fn run_on(&mut self, from: StateId, to: StateId) {
        let goto = self.goto(from, to);
        self.append(from, goto);
    }

    /// The first state that is more than a jump, on the way from `state`.
    fn destination(&self, mut state: StateId) -> StateId {
        for _ in &self.states {
            let State { code, successors } = &self.states[state.0];
            match successors.first() {
                Some(&next) if is_jump(code) => state = next,
                _ => break,
            }
        }
        state
    }

    /// Keeps the first of the waits that share a label, which they may if they go on alike.
    fn check(&mut self) -> Result<()> {
        if let Some((name, _)) = self.labels.iter().find(|(_, (_, is_defined))| !is_defined) {
            let message =
                format!("there is no such label\nhelp: write `label!({name});` where it leads");
            return Err(Error::new(name.span(), message));
        }
        let mut first = BTreeMap::new();
        for (point, state) in std::mem::take(&mut self.points) {
            let earlier = *first.entry(point.to_token_stream().to_string()).or_insert(state);
            if earlier == state {
                self.points.push((point, state));
                continue;
            }
            let [one, other] = [earlier, state].map(|state| self.destination(state));
            let code = |state: StateId| self.states[state.0].code.to_string();
            if one != other && code(one) != code(other) {
                let message = "an earlier wait has this label too, and a save could not tell them apart\n\
                    help: give the new one a name of its own, such as \"second_offer\"";
                return Err(match point {
                    Point::Constant(path) => Error::new_spanned(path, message),
                    Point::Name(name) => Error::new(name.span(), message),
                });
            }
        }
        Ok(())
    }

    /// The states that can run, each after those that jump to it, unless a cycle prevents that.
    fn order(&self) -> Vec<StateId> {
        let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
        let roots = self.points.iter().map(|point| point.1).chain([StateId(0)]);
        let mut pending: Vec<_> = roots.map(|state| (state, false)).collect();
        pending.sort();
        while let Some((state, is_done)) = pending.pop() {
            if is_done {
                order.push(state);
            } else if seen.insert(state) {
                pending.push((state, true));
                pending.extend(self.states[state.0].successors.iter().map(|&next| (next, false)));
            }
        }
        order.reverse();
        order
    }

    fn body(&self, at: &Ident) -> TokenStream {
        let order = self.order();
        let targets: BTreeSet<_> =
            order.iter().flat_map(|it| &self.states[it.0].successors).collect();
        let mut nests = vec![(Vec::new(), Vec::new())];
        for state in order.into_iter().filter(|state| state.0 != 0) {
            if nests.last().is_some_and(|nest| nest.1.len() == DEEPEST) {
                nests.push(Default::default());
            }
            let (arms, followers) = nests.last_mut().expect("there is one");
            if targets.contains(&state) { followers.push(state) } else { arms.push(state) }
        }
        // The start takes every other value of `at`, so it comes last.
        nests.last_mut().expect("there is one").0.push(StateId(0));

        let (next, again) =
            (Ident::new("next", Span::mixed_site()), Lifetime::new("'again", Span::mixed_site()));
        let (mut codes, mut returning) = (BTreeMap::new(), BTreeSet::new());
        for (arms, followers) in &nests {
            let later = followers.iter().enumerate().map(|(at, it)| (it, &followers[at + 1..]));
            for (state, ahead) in arms.iter().map(|arm| (arm, &followers[..])).chain(later) {
                let State { code, successors } = &self.states[state.0];
                let mut code = code.clone();
                for target in successors.iter().filter(|target| !ahead.contains(target)) {
                    let (label, number) = (target.label(), target.0);
                    code = quote!(#label: { #code } #next = #number; continue #again;);
                    returning.insert(target);
                }
                codes.insert(state, code);
            }
        }

        let (points, mut body) = (self.patterns(), TokenStream::new());
        for (index, (arms, followers)) in nests.iter().enumerate() {
            let mut cases = TokenStream::new();
            for state in followers.iter().chain(arms) {
                let (label, number) = (state.label(), state.0);
                let code = &codes[state];
                let code =
                    if targets.contains(state) { quote!(break #label) } else { quote!({ #code }) };
                cases.extend(returning.contains(state).then(|| quote!((#number, _) => #code,)));
                cases.extend(points.get(state).map(|point| quote!((0, #point) => #code,)));
                if number == 0 {
                    cases.extend(quote!(_ => #code,));
                }
            }
            let past = Lifetime::new("'past", Span::mixed_site());
            let is_last = index + 1 == nests.len();
            cases.extend((!is_last).then(|| quote!(_ => break #past,)));
            let mut nest = quote!(match (#next, #at) { #cases });
            for state in followers {
                let (label, code) = (state.label(), &codes[state]);
                nest = quote!(#label: { #nest } { #code });
            }
            body.extend(if is_last { nest } else { quote!(#past: { #nest }) });
        }
        match returning.is_empty() {
            true => quote!(let #next = 0_usize; #body),
            false => quote!(let mut #next = 0_usize; #again: loop { #body }),
        }
    }

    /// The constant for the resume point of each state that has one.
    fn patterns(&self) -> BTreeMap<StateId, TokenStream> {
        let pattern = |(point, state): &(Point, StateId)| match point {
            Point::Constant(path) => (*state, path.to_token_stream()),
            Point::Name(_) => (*state, named_constant(*state).into_token_stream()),
        };
        self.points.iter().map(pattern).collect()
    }

    fn constants(&self) -> TokenStream {
        let named = self.points.iter().filter(|(point, _)| matches!(point, Point::Name(_)));
        let constant = |(point, state): &(Point, StateId)| {
            let name = named_constant(*state);
            quote!(const #name: u32 = #point;)
        };
        named.map(constant).collect()
    }
}

fn is_jump(code: &TokenStream) -> bool {
    match &Vec::from_iter(code.clone())[..] {
        [TokenTree::Group(block)] => is_jump(&block.stream()),
        // A label has two tokens.
        [TokenTree::Ident(word), _, _, _] => word == "break",
        _ => false,
    }
}

fn named_constant(state: StateId) -> Ident {
    Ident::new(&format!("EVRECOMP_WAIT_{}", state.0), Span::mixed_site())
}

/// The function, and beside it a type of the same name that lists its labels.
pub fn expand(ItemFn { mut attrs, vis, mut sig, block, .. }: ItemFn) -> TokenStream {
    let (mut machine, at) = (Machine::default(), Ident::new("at", Span::mixed_site()));
    let body = parameter(&sig).and_then(|script| {
        crate::lower::lower(&mut machine, script, *block)?;
        machine.check()?;
        Ok(machine.body(&at))
    });
    // With an error in its body the function is still there, so that its users add no more.
    let body = body.unwrap_or_else(|error| {
        machine = Machine::default();
        attrs.push(syn::parse_quote!(#[allow(unused)]));
        let error = error.into_compile_error();
        quote!(#error loop {})
    });
    let script = sig.inputs.iter().find_map(|input| match input {
        syn::FnArg::Typed(typed) => Some(typed.ty.clone()),
        syn::FnArg::Receiver(_) => None,
    });
    let (script, output) = (script.into_iter(), &sig.output);
    let labels = quote!(evrecomp_runtime::label::Labels<fn(#(#script,)* u32) #output>);
    sig.asyncness = None;
    sig.inputs = sig.inputs.into_iter().take(1).chain([syn::parse_quote!(#at: u32)]).collect();

    let (items, constants, heirs) = (&machine.items, machine.constants(), &machine.heirs);
    let points = machine.points.iter().map(|point| &point.0);
    let (mut name, found) = (sig.ident.clone(), Ident::new("found", Span::mixed_site()));
    // Whatever can clash is checked here, so that the error points at the user's function.
    let can_clash = !heirs.is_empty() || !constants.is_empty();
    let check = can_clash
        .then(|| quote_spanned!(name.span()=> const _: #labels = #name::labels(<#labels>::NONE);));
    name.set_span(Span::mixed_site());
    quote! {
        #(#attrs)* #vis #sig {
            #items #constants #body
        }

        #[doc(hidden)]
        #vis enum #name {}

        impl #name {
            #[doc(hidden)]
            #vis const fn labels(#found: #labels) -> #labels {
                if #found.has_function(::core::concat!(::core::module_path!(), "::", ::core::stringify!(#name))) {
                    return #found;
                }
                let #found = #found.with(
                    ::core::concat!(::core::module_path!(), "::", ::core::stringify!(#name)),
                    #name,
                    &[#(#points),*],
                );
                #(let #found = #heirs::labels(#found);)*
                #found
            }
        }

        #check
    }
}

/// The name of the one parameter.
fn parameter(signature: &syn::Signature) -> Result<Ident> {
    if let (Some(syn::FnArg::Typed(only)), 1) = (signature.inputs.first(), signature.inputs.len()) {
        match &*only.pat {
            syn::Pat::Ident(name) => return Ok(name.ident.clone()),
            syn::Pat::Wild(_) => return Ok(Ident::new("s", Span::mixed_site())),
            _ => {}
        }
    }
    let message = "a script has one parameter, since no other could live across a wait\n\
        help: write `(s: &mut Script<'_>)`, and keep the rest in the game's state";
    Err(Error::new(signature.ident.span(), message))
}
