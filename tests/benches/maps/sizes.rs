//! The same stroke and the same view on a generated map of 2048² and on 64² cells cut from it.

use std::path::Path;
use std::time::Instant;

use cartouche_editor::maps::{MapTools, Minimap, Paint, Pointer};
use cartouche_editor::{Editor, operations};
use cartouche_formats::FilePath;
use cartouche_formats::look::{Projection, Quality};
use cartouche_formats::map::{Cell, Grid, LARGEST_SIDE, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::generate::{Recipe, landscape};
use cartouche_runtime::render::{Camera, Figure, Gpu, Renderer, Scene, Target};
use cartouche_runtime::world::{START_KIND, figure_of};

use super::{Fallible, SIZE, race};

/// An editor open on one map, with what the canvas keeps for it.
struct Bench {
    folder: tempfile::TempDir,
    editor: Editor,
    tools: MapTools,
    minimap: Minimap,
    target: Target,
    middle: Cell,
}

impl Bench {
    fn new(gpu: &Gpu, map: &Map, middle: Cell) -> Fallible<Self> {
        let folder = tempfile::tempdir()?;
        operations::create_project(folder.path(), operations::Template::Starter)?;
        std::fs::write(file().under(folder.path()), map.text().as_bytes())?;
        let mut editor = Editor::open(folder.path(), Default::default(), || {})?;
        editor.settle();
        let mut tools = MapTools::default();
        tools.brush.size = 5;
        Ok(Self { folder, editor, tools, minimap: Minimap::default(), target: Target::new(&gpu.device, SIZE), middle })
    }

    fn map(&self) -> Fallible<Map> {
        Ok(Map::clone(self.editor.project().map(file().stem()).ok_or("the map is gone")?))
    }

    fn near(&self) -> Camera {
        Camera {
            focus: Grid::Square.centre(self.middle),
            cell_size: 44.0,
            viewport: SIZE.as_vec2(),
            projection: Projection::Tilted,
        }
    }

    fn draw(&mut self, gpu: &Gpu, renderer: &mut Renderer, camera: Camera) -> Fallible<()> {
        let (map, project) = (self.map()?, self.editor.project());
        let figures: Vec<Figure> =
            map.entities().map(|(id, entity)| figure_of(project, self.editor.art(), &map, id, entity)).collect();
        let mut scene = Scene { figures: &figures, ..Scene::new(&map, camera) };
        scene.look.quality = Quality::Medium;
        renderer.draw(&gpu.device, &gpu.queue, &mut self.target, &scene);
        Ok(())
    }

    /// Four dabs of a brush of 5, each followed by the minimap and by `show`. Each round paints over the last.
    fn stroke(&mut self, round: usize, mut show: impl FnMut(&mut Self) -> Fallible<()>) -> Fallible<()> {
        self.tools.paint = Paint::Ground { biome: "temperate".into(), name: ["water", "dirt"][round % 2].into() };
        let steps = self.editor.history().done().len();
        for dab in 0..4 {
            let pointer =
                Pointer { cell: Cell::new(self.middle.x - 5 + 3 * dab, self.middle.y + dab), ..Pointer::default() };
            if dab == 0 {
                self.tools.press(&mut self.editor, &file(), &pointer)?;
            } else {
                self.tools.drag(&mut self.editor, &file(), &pointer)?;
            }
            std::hint::black_box(self.minimap.update(&self.map()?, self.editor.art()));
            show(self)?;
        }
        self.tools.release(&mut self.editor, &file());
        if self.editor.history().done().len() > steps || round == 0 {
            Ok(())
        } else {
            Err("the stroke changed nothing".into())
        }
    }
}

fn file() -> FilePath {
    FilePath::map("meadow")
}

pub fn run() -> Fallible<()> {
    let (gpu, art, began) = (Gpu::headless()?, Art::built_in(), Instant::now());
    let large = landscape(&art, &Recipe::new(Grid::Square, [LARGEST_SIDE; 2], 1));
    println!(
        "\nGenerating 2048² takes {:.1} s, and gives {} entities.",
        began.elapsed().as_secs_f64(),
        large.entities().count()
    );
    let town = large.entities().find(|(_, entity)| entity.kind == START_KIND).ok_or("there is no start")?.1.cell;
    // On the lines of the large map's chunks, so that the stroke touches as many of them.
    let corner = Cell::new((town.x - 16) & !31, (town.y - 16) & !31);
    let mut small = large.reframed(corner, 64, 64);
    for (id, _) in small
        .clone()
        .entities()
        .filter(|(_, entity)| entity.cell.x.max(entity.cell.y) >= 64 || entity.cell.x.min(entity.cell.y) < 0)
    {
        small.replace_entity(id, None);
    }
    let mut benches = [
        Bench::new(&gpu, &small, Cell::new(32, 32))?,
        Bench::new(&gpu, &large, Cell::new(corner.x + 32, corner.y + 32))?,
    ];
    let renderer = &mut Renderer::new(&gpu.device, &gpu.queue, art.into());
    let mut near = |bench: &mut Bench| bench.draw(&gpu, renderer, bench.near());

    println!("\n| | 64², ms | 2048², ms | Ratio |\n|---|---|---|---|");
    let print = |name: &str, times: Vec<f64>| {
        println!("| {name} | {:.2} | {:.2} | {:.2} |", times[0], times[1], times[1] / times[0])
    };
    print("A frame of the same view", race(&gpu, 2, |job, _| near(&mut benches[job]))?);
    print(
        "A stroke with its undo record, minimap, upload and four frames",
        race(&gpu, 2, |job, round| benches[job].stroke(round, &mut near))?,
    );
    print(
        "Its edit, undo record and minimap alone",
        race(&gpu, 2, |job, round| benches[job].stroke(round, |_| Ok(())))?,
    );
    benches.iter_mut().for_each(|bench| bench.editor.settle());
    let whole = |job: usize, _| {
        let camera = Camera::framing(&benches[job].map()?, SIZE.as_vec2(), Projection::Tilted);
        benches[job].draw(&gpu, renderer, camera)
    };
    print("A frame of the whole map", race(&gpu, 2, whole)?);

    println!();
    for bench in &mut benches {
        bench.editor.discard();
        std::process::Command::new(std::env::current_exe()?).arg("open").arg(bench.folder.path()).status()?;
    }
    Ok(())
}

/// Opens the editor's whole window, in a process of its own, and prints the most memory that it held.
pub fn open(project: &Path) -> Fallible<()> {
    let began = Instant::now();
    let launch = cartouche::Launch::new(project, Default::default(), None)?;
    let builder = egui_kittest::Harness::builder().with_size([SIZE.x as f32, SIZE.y as f32]).wgpu();
    let mut window = builder.build_eframe(|context| {
        launch.start(&context.egui_ctx, context.wgpu_render_state.clone().expect("the harness has a device"))
    });
    window.state_mut().editor().settle();
    window.run_steps(3);
    window.render()?;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kilobytes: f64 = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .ok_or("no peak is given")?
        .trim_end_matches("kB")
        .trim()
        .parse()?;
    let side = window.state_mut().editor().project().map(file().stem()).map_or(0, |map| map.width());
    println!(
        "The window opens on {side}² in {:.1} s, with at most {:.0} MB.",
        began.elapsed().as_secs_f64(),
        kilobytes * 1024.0 / 1e6
    );
    Ok(())
}
