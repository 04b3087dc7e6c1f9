//! How two versions of a class file differ.

use std::collections::{BTreeMap, BTreeSet};

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::bytecode::Opcode;
use cafebabe::{ClassFile, MethodAccessFlags, MethodInfo};

/// Something that other sources may use, and whose users must be compiled again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Export {
    /// The outermost class, without its package.
    pub class: String,
    pub name: String,
    /// The compiler copies a constant into its users, which need not name its class.
    pub is_constant: bool,
}

/// A method whose instructions differ between two versions.
pub struct AlteredMethod {
    /// Such as `shop/Cart.total()I`.
    pub signature: String,
    /// The package path of its source.
    pub source: String,
    /// The lines of the first version that the second has nothing like.
    pub lines: Vec<u32>,
}

/// What only one of the versions exports, or what both do differently.
pub fn altered_exports(one: Option<&[u8]>, other: Option<&[u8]>) -> BTreeSet<Export> {
    let (one, other) = (exports(one), exports(other));
    one.symmetric_difference(&other)
        .map(|export| export.0.clone())
        .collect()
}

fn exports(bytes: Option<&[u8]>) -> BTreeSet<(Export, String)> {
    let Some(class) = bytes.and_then(|bytes| cafebabe::parse_class(bytes).ok()) else {
        return BTreeSet::new();
    };
    let name = class.this_class.rsplit('/').next().unwrap_or_default();
    let (outermost, innermost) = (
        name.split('$').next().unwrap_or(name),
        name.rsplit('$').next().unwrap_or(name),
    );
    if innermost.starts_with(|first: char| first.is_ascii_digit()) {
        return BTreeSet::new();
    }
    let export = |name: &str, is_constant| Export {
        class: outermost.to_owned(),
        name: if name == "<init>" { innermost } else { name }.to_owned(),
        is_constant,
    };
    let details = |attributes: &[AttributeInfo]| -> String {
        let matters = |data: &&AttributeData| {
            matches!(
                data,
                AttributeData::ConstantValue(_)
                    | AttributeData::Signature(_)
                    | AttributeData::Exceptions(_)
            )
        };
        attributes
            .iter()
            .map(|attribute| &attribute.data)
            .filter(matters)
            .map(|data| format!("{data:?}"))
            .collect()
    };
    let heritage = format!(
        "{:?}{:?}{:?}",
        class.access_flags, class.super_class, class.interfaces
    );
    let fields = class.fields.iter().filter(|field| {
        !field
            .access_flags
            .contains(cafebabe::FieldAccessFlags::PRIVATE)
    });
    let fields = fields.map(|field| {
        let is_constant = field
            .attributes
            .iter()
            .any(|attribute| matches!(attribute.data, AttributeData::ConstantValue(_)));
        let shape = format!(
            "{:?}{}{}",
            field.access_flags,
            field.descriptor,
            details(&field.attributes)
        );
        (export(&field.name, is_constant), shape)
    });
    let hidden = MethodAccessFlags::PRIVATE | MethodAccessFlags::SYNTHETIC;
    let methods = (class
        .methods
        .iter()
        .filter(|method| !method.access_flags.intersects(hidden)))
    .map(|method| {
        let shape = format!(
            "{:?}{}{}",
            method.access_flags,
            method.descriptor,
            details(&method.attributes)
        );
        (export(&method.name, false), shape)
    });
    fields
        .chain(methods)
        .chain([(export(innermost, false), heritage)])
        .collect()
}

/// The methods that both versions have, with other instructions. A static initialiser runs in no test of its own.
pub fn altered_methods(one: &[u8], other: &[u8]) -> Vec<AlteredMethod> {
    let (Ok(one), Ok(other)) = (cafebabe::parse_class(one), cafebabe::parse_class(other)) else {
        return Vec::new();
    };
    let file = one
        .attributes
        .iter()
        .find_map(|attribute| match &attribute.data {
            AttributeData::SourceFile(name) => Some(name.as_ref()),
            _ => None,
        });
    let package = &one.this_class[..one.this_class.rfind('/').map_or(0, |at| at + 1)];
    let altered = |method: &MethodInfo| {
        let twin = (other.methods.iter())
            .find(|twin| twin.name == method.name && twin.descriptor == method.descriptor)?;
        let (ours, theirs) = (lines(&one, method), lines(&other, twin));
        let alike: BTreeSet<_> = theirs.values().collect();
        (method.name != "<clinit>" && !ours.values().eq(theirs.values())).then(|| AlteredMethod {
            signature: format!("{}.{}{}", &*one.this_class, method.name, method.descriptor),
            source: format!("{package}{}", file.unwrap_or_default()),
            lines: ours
                .iter()
                .filter(|line| !alike.contains(line.1))
                .map(|line| *line.0)
                .collect(),
        })
    };
    one.methods.iter().filter_map(altered).collect()
}

/// Each line's instructions, without what shifts when code elsewhere changes.
fn lines(class: &ClassFile, method: &MethodInfo) -> BTreeMap<u32, String> {
    let mut lines = BTreeMap::<u32, String>::new();
    let Some(code) = method
        .attributes
        .iter()
        .find_map(|attribute| match &attribute.data {
            AttributeData::Code(code) => Some(code),
            _ => None,
        })
    else {
        return lines;
    };
    let tables = code
        .attributes
        .iter()
        .flat_map(|attribute| match &attribute.data {
            AttributeData::LineNumberTable(entries) => &entries[..],
            _ => &[],
        });
    let starts: BTreeMap<_, _> = tables
        .map(|entry| (usize::from(entry.start_pc), entry.line_number))
        .collect();
    let bootstrap = |index: u16| {
        class
            .attributes
            .iter()
            .find_map(|attribute| match &attribute.data {
                AttributeData::BootstrapMethods(methods) => methods.get(usize::from(index)),
                _ => None,
            })
    };
    for (offset, opcode) in code.bytecode.iter().flat_map(|code| &code.opcodes) {
        let mut text = match opcode {
            // The text of a string concatenation is an argument of its bootstrap method.
            Opcode::Invokedynamic(call) => format!("{:?}", bootstrap(call.attr_index)),
            Opcode::Ldc(constant) | Opcode::LdcW(constant) => format!("{constant:?}"),
            other => format!("{other:?}"),
        };
        if ["If", "Goto"].iter().any(|jump| text.starts_with(jump)) {
            text.retain(char::is_alphabetic);
        }
        let line = starts
            .range(..=offset)
            .next_back()
            .map_or(0, |start| u32::from(*start.1));
        lines.entry(line).or_default().push_str(&text);
    }
    lines
}
