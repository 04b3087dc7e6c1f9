//! Builds a version of the project: with the warm compiler where that can, and otherwise with the user's build tool.

pub mod classes;
mod route;
mod tool;
mod warm;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::route::{Route, Router};
use self::tool::Tool;
use self::warm::Warm;
use super::change::{CompileError, PieceSet, Pieces};
use super::clock::Step;
use super::jvm::Site;
use super::scratch::{Overlay, Scratch};
use crate::build::description::Description;
use crate::data::experiment::Obstacle;

/// The default is the version that the build tested, as the build left it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version {
    pub undone: PieceSet,
    /// The changed files that are built again.
    rebuilt: BTreeSet<usize>,
    pub needs_tool: bool,
}

#[derive(Default)]
pub struct Built {
    pub overlay: Overlay,
    /// What the build files of this version say, if the build tool read them.
    pub description: Option<Description>,
    /// If there are any, the version does not compile.
    pub errors: Vec<CompileError>,
}

pub struct Rebuilder<'a> {
    pub description: Description,
    pieces: &'a Pieces,
    site: &'a Site,
    /// For each changed file, by each of its paths.
    routes: FxHashMap<&'a str, Route>,
    warm: Warm,
    tool: Tool,
    built: FxHashMap<Version, Rc<Built>>,
    /// Set once a version from the build tool has failed as the build did, which saves building a control.
    pub is_tool_trusted: bool,
}

impl<'a> Rebuilder<'a> {
    pub fn new(
        description: Description,
        class_path: Vec<PathBuf>,
        pieces: &'a Pieces,
        scratch: &Scratch,
        site: &'a Site,
    ) -> Self {
        let router = Router {
            description: &description,
            checkout: &site.checkout,
            class_path,
        };
        let mut routes = FxHashMap::default();
        for file in &pieces.files {
            for path in file.old_path.iter().chain(&file.new_path) {
                routes.insert(path.as_str(), router.route(path, file, scratch));
            }
        }
        let built = FxHashMap::from_iter([(Version::default(), Rc::default())]);
        Self {
            warm: Warm::new(&description),
            tool: Tool::default(),
            description,
            pieces,
            site,
            routes,
            built,
            is_tool_trusted: false,
        }
    }

    /// Completes the description of a Gradle build, which the build itself is spared from writing.
    pub fn describe(description: &mut Description, scratch: &Scratch, site: &Site) -> Step<()> {
        if description.is_gradle {
            let described = tool::describe(description, scratch, site)?;
            description.include(described);
        }
        Ok(())
    }

    /// A test that reads a file where it lies needs no build to see its old text.
    pub fn note_read(&mut self, read: &[PathBuf]) {
        for (path, route) in &mut self.routes {
            let is_built = crate::repo::is_code(path) || crate::build::is_build_file(path);
            if *route == Route::Tool && !is_built && read.contains(&self.site.checkout.join(path)) {
                *route = Route::Plain;
            }
        }
    }

    fn routes_of(&self, file: usize) -> impl Iterator<Item = &Route> {
        let file = &self.pieces.files[file];
        file.old_path
            .iter()
            .chain(&file.new_path)
            .map(|path| &self.routes[path.as_str()])
    }

    pub fn needs_tool(&self, file: usize) -> bool {
        self.routes_of(file).any(|route| *route == Route::Tool)
    }

    /// Whether nothing is built from a file.
    pub fn is_plain(&self, file: usize) -> bool {
        self.routes_of(file).all(|route| *route == Route::Plain)
    }

    /// Whether a test read the build's copy of a file, or the file itself.
    pub fn was_read(&self, file: usize, read: &[PathBuf]) -> bool {
        let is_read =
            |route: &Route| matches!(route, Route::Copy { output, .. } if read.contains(output));
        self.routes_of(file).any(is_read)
            || read.contains(&self.site.checkout.join(self.pieces.files[file].path()))
    }

    pub fn version(&self, undone: PieceSet) -> Version {
        let rebuilt = self.pieces.files_of(&undone);
        Version {
            needs_tool: rebuilt.iter().any(|&file| self.needs_tool(file)),
            rebuilt,
            undone,
        }
    }

    /// Nothing undone, but built in the same way. If that alone changes an outcome, the undoing did not.
    pub fn control(&self, version: &Version) -> Version {
        match version.needs_tool {
            true => Version {
                needs_tool: !self.is_tool_trusted,
                ..Version::default()
            },
            false => Version {
                undone: PieceSet::new(),
                ..version.clone()
            },
        }
    }

    /// The same version, built so that nothing of the change can be left in it.
    ///
    /// The warm compiler leaves other languages' classes and generated code alone, and they may hold old constants.
    pub fn thorough(&self, version: &Version) -> Version {
        let routes = || {
            version
                .rebuilt
                .iter()
                .flat_map(|&file| self.routes_of(file))
        };
        let has_java = routes().any(|route| matches!(route, Route::Javac(_)));
        let may_be_filtered = routes().any(|route| {
            matches!(
                route,
                Route::Copy {
                    is_certain: false,
                    ..
                }
            )
        });
        let has_files = |folder: &Path| {
            folder
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_some())
        };
        let folders = [
            "main/kotlin",
            "test/kotlin",
            "main/groovy",
            "test/groovy",
            "main/scala",
            "test/scala",
        ];
        let mut sources = (self.description.modules.iter())
            .flat_map(|module| folders.map(|folder| module.folder.join("src").join(folder)));
        let mut generated = self
            .description
            .compilations
            .iter()
            .flat_map(|known| &known.generated);
        let is_mixed =
            sources.any(|folder| has_files(&folder)) || generated.any(|folder| has_files(folder));
        Version {
            needs_tool: version.needs_tool || may_be_filtered || (has_java && is_mixed),
            ..version.clone()
        }
    }

    /// Has the compiler start on the first changed Java file, so that it is warm by the time that it is needed.
    pub fn warm_up(&mut self, files: impl Iterator<Item = usize>, scratch: &Scratch) -> Step<()> {
        let mut paths = files.filter_map(|file| self.pieces.files[file].new_path.as_deref());
        let java = paths.find_map(|path| match self.routes[path] {
            Route::Javac(compilation) => Some((compilation, self.site.checkout.join(path))),
            _ => None,
        });
        java.map_or(Ok(()), |(compilation, path)| {
            self.warm.warm_up(compilation, path, scratch, self.site)
        })
    }

    pub fn build(&mut self, version: &Version, scratch: &mut Scratch) -> Step<Rc<Built>> {
        if let Some(built) = self.built.get(version) {
            return Ok(built.clone());
        }
        let (mut overlay, mut copies) = (Overlay::new(), Overlay::new());
        let mut java = Vec::new();
        for &file in &version.rebuilt {
            let restored = self.pieces.restore(file, &version.undone);
            let gone = self.pieces.files[file]
                .new_path
                .iter()
                .map(|path| (path, None));
            let present = restored
                .path
                .iter()
                .map(|path| (path, Some(Arc::from(&restored.bytes[..]))));
            for (path, content) in gone.chain(present) {
                let source = self.site.checkout.join(path);
                match &self.routes[path.as_str()] {
                    Route::Copy { output, .. } => {
                        drop(copies.insert(output.clone(), content.clone()))
                    }
                    Route::Javac(compilation) => java.push((*compilation, source.clone())),
                    Route::Plain | Route::Tool => {}
                }
                overlay.insert(source, content);
            }
        }
        let built = if version.needs_tool {
            self.tool
                .build(overlay, &self.description, scratch, self.site)?
        } else {
            let warm = overlay.clone().into_iter().chain(copies).collect();
            match self.warm.build(warm, &java, scratch, self.site) {
                // The build uses a compiler plugin or a processor that does not work for us.
                Err(Obstacle::CannotBuild { .. }) => {
                    self.tool
                        .build(overlay, &self.description, scratch, self.site)?
                }
                built => built?,
            }
        };
        Ok(self
            .built
            .entry(version.clone())
            .or_insert(Rc::new(built))
            .clone())
    }

    /// Gives up the warm compiler if it cannot compile even what the build compiled.
    pub fn check_warm_up(&mut self) -> Step<()> {
        if self.warm.has_failed_to_warm_up(self.site)? {
            self.give_up_warm();
        }
        Ok(())
    }

    /// Leaves to the build tool, from now on, all that we only imitate. False if that changes nothing.
    pub fn give_up_warm(&mut self) -> bool {
        let imitated = self
            .routes
            .values_mut()
            .filter(|route| route.is_imitation());
        imitated.map(|route| *route = Route::Tool).count() > 0
    }
}
