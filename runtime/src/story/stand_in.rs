//! Stand-ins that work their result out from their arguments, which they know as `$a`, `$b` and so on.

use std::sync::Arc;

use cartouche_formats::stand_ins::{Function, StandIns};
use cartouche_formats::yarn::{Expression, Script};
use cartouche_formats::{FilePath, Value};

use super::symbols::Symbols;
use super::{Program, Runner, compile};

/// A little story in which the arguments are variables, and the formula is a smart one.
#[derive(Clone, Debug)]
pub(crate) struct Computed {
    program: Arc<Program>,
    function: Function,
}

fn parameter_names() -> impl Iterator<Item = String> {
    ('a'..='z').map(|letter| format!("${letter}"))
}

impl Computed {
    /// `None` for a stand-in that always gives its value. The error is a sentence for the user.
    pub fn new(function: &Function) -> Result<Option<Self>, String> {
        let mut rows = String::new();
        for (name, expression) in [("$result", &function.formula), ("$allowed", &function.requires)] {
            let Some(expression) = expression else { continue };
            Expression::parse(expression).map_err(|fault| fault.message)?;
            rows += &format!("<<declare {name} = {}>>\n", expression.replace(['\r', '\n'], " "));
        }
        if rows.is_empty() {
            return Ok(None);
        }
        let mut arguments = StandIns::default();
        let defaults = function.parameters.iter().map(|&holds| Symbols::default().default_value(holds.into()));
        arguments.variables.extend(parameter_names().zip(defaults));
        let script = Arc::new(Script::parse(format!("title: StandIn\n---\n{rows}===\n")));
        let (program, problems) = compile([(&FilePath::manifest(), &script)], &arguments);
        if let Some(unknown) = program.variables().find(|variable| !variable.declared) {
            return Err(format!("{} is none of its parameters, which are $a, $b and so on.", unknown.name));
        }
        match problems.into_iter().next() {
            Some(problem) => Err(problem.message),
            None => Ok(Some(Self { program: program.into(), function: function.clone() })),
        }
    }

    pub fn call(&self, arguments: &[Value]) -> Result<Value, String> {
        let mut runner = Runner::new(self.program.clone(), 0);
        for (name, value) in parameter_names().zip(arguments) {
            runner.set(&name, value.clone()).map_err(|error| error.to_string())?;
        }
        if let Some(requires) = &self.function.requires
            && runner.get("$allowed") != Some(Value::Bool(true))
        {
            let given: Vec<String> = arguments.iter().map(Value::to_string).collect();
            return Err(format!("it requires {requires}, and was given {}.", given.join(", ")));
        }
        let Some(formula) = &self.function.formula else { return Ok(self.function.value.clone()) };
        runner.get("$result").ok_or_else(|| format!("{formula} cannot be worked out."))
    }
}

/// What is wrong with a stand-in's `formula` or `requires`, if anything is.
#[doc(hidden)]
pub fn stand_in_fault(name: &str, function: &Function) -> Option<String> {
    Computed::new(function).err().map(|cause| format!("The stand-in for “{name}” cannot be used. {cause}"))
}
