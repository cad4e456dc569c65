//! Charts in SVG, of curves whose values are intervals.

mod axis;

use std::fmt::Write;

use games::Bounds;

use super::xml::legal;
pub(crate) use axis::Axis;

/// The size of the area between the axes, and the space to its left, above it and below it.
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 280.0;
const LEFT: f64 = 84.0;
const ABOVE: f64 = 60.0;
const BELOW: f64 = 56.0;

/// The height at which infinite values are drawn, which is off the scale.
const INFINITY: f64 = ABOVE - 22.0;

/// The left edge of the legend, and the height of its lines.
const LEGEND: f64 = LEFT + WIDTH + 24.0;
const LINE: f64 = 19.0;

/// No font is at hand, so text is given this much width for each character.
const CHARACTER: f64 = 8.5;

/// A curve with more points than this has no mark at each.
const MOST_MARKS: usize = 60;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the yellow.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];

/// So many curves look different from each other.
pub(crate) const MOST_CURVES: usize = COLOURS.len() * DASHES.len();

pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) curves: Vec<Curve>,
    /// A value to draw across the chart, with its name.
    pub(crate) level: Option<(f64, &'static str)>,
}

pub(crate) struct Curve {
    /// For the legend, which has no line for an empty name.
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, Bounds)>,
}

/// A document with the charts one below the other.
pub(crate) fn render(charts: &[Chart]) -> String {
    let (mut body, mut width, mut height) = (String::new(), 0.0, 0.0);
    for chart in charts {
        _ = writeln!(body, "<g transform=\"translate(0 {height})\">");
        chart.draw(&mut body);
        body += "</g>\n";
        (width, height) = (chart.width().max(width), height + chart.height());
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

impl Chart {
    fn width(&self) -> f64 {
        let of = |text: &str| text.chars().count() as f64 * CHARACTER;
        let named = self.curves.iter().filter(|curve| !curve.name.is_empty());
        let legend = named.map(|curve| LEGEND + 40.0 + of(&curve.name));
        legend.fold(LEGEND + 12.0, f64::max).max(LEFT + of(&self.title)).ceil()
    }

    fn height(&self) -> f64 {
        ABOVE + (HEIGHT + BELOW).max(LINE * (self.curves.len() + 1) as f64)
    }

    fn across(&self, x: f64) -> f64 {
        LEFT + WIDTH * self.x.place(x)
    }

    fn down(&self, y: f64) -> f64 {
        if y.is_infinite() { INFINITY } else { ABOVE + HEIGHT * (1.0 - self.y.place(y)) }
    }

    fn draw(&self, svg: &mut String) {
        text(svg, (LEFT, 22.0), "font-size=\"14\" font-weight=\"bold\"", &self.title);
        self.draw_axes(svg);
        if let Some((level, name)) = self.level {
            let y = self.down(level);
            _ = writeln!(
                svg,
                "<path d=\"M{LEFT} {y:.2}h{WIDTH}\" stroke=\"#555\" stroke-dasharray=\"4 4\"/>"
            );
            text(svg, (LEFT + 6.0, y - 5.0), "fill=\"#555\"", name);
        }
        for (index, curve) in self.curves.iter().enumerate() {
            let (colour, dashes) =
                (COLOURS[index % COLOURS.len()], DASHES[index / COLOURS.len() % DASHES.len()]);
            let pen = format!("fill=\"none\" stroke-width=\"1.6\" stroke-dasharray=\"{dashes}\"");
            _ = writeln!(svg, "<g class=\"curve\" fill=\"{colour}\" stroke=\"{colour}\">");
            self.draw_curve(svg, &curve.points, &pen);
            if !curve.name.is_empty() {
                let y = ABOVE + LINE * (index as f64 + 0.5);
                _ = writeln!(svg, "<path d=\"M{LEGEND} {y}h28\" {pen}/>");
                text(svg, (LEGEND + 36.0, y + 4.0), "fill=\"#222\" stroke=\"none\"", &curve.name);
            }
            *svg += "</g>\n";
        }
    }

    fn draw_axes(&self, svg: &mut String) {
        let (bottom, centred) = (ABOVE + HEIGHT, "text-anchor=\"middle\"");
        for &tick in &self.x.ticks {
            let x = self.across(tick);
            _ = writeln!(svg, "<path d=\"M{x:.2} {ABOVE}v{HEIGHT}\" stroke=\"#e4e4e4\"/>");
            text(svg, (x, bottom + 18.0), centred, &axis::label(tick));
        }
        let is_unbounded = self.curves.iter().flat_map(|it| &it.points).any(|(_, it)| it.upper.is_infinite());
        for &tick in self.y.ticks.iter().chain(is_unbounded.then_some(&f64::INFINITY)) {
            let y = self.down(tick);
            _ = writeln!(svg, "<path d=\"M{LEFT} {y:.2}h{WIDTH}\" stroke=\"#e4e4e4\"/>");
            text(svg, (LEFT - 8.0, y + 4.0), "text-anchor=\"end\"", &axis::label(tick));
        }
        _ = writeln!(svg, "<path d=\"M{LEFT} {ABOVE}v{HEIGHT}h{WIDTH}\" fill=\"none\" stroke=\"#555\"/>");
        text(svg, (LEFT + WIDTH / 2.0, bottom + 40.0), centred, &self.x.title);
        text(
            svg,
            (-ABOVE - HEIGHT / 2.0, 18.0),
            &format!("{centred} transform=\"rotate(-90)\""),
            &self.y.title,
        );
    }

    /// The band between the bounds, its two edges, and a bar at each point.
    fn draw_curve(&self, svg: &mut String, points: &[(f64, Bounds)], pen: &str) {
        let corner = |x, y| format!("{:.2},{:.2}", self.across(x), self.down(y));
        let lower = points.iter().map(|(x, it)| corner(*x, it.lower)).collect::<Vec<_>>();
        let mut upper = points.iter().map(|(x, it)| corner(*x, it.upper)).collect::<Vec<_>>();
        _ = writeln!(svg, "<polyline points=\"{}\" {pen}/>", lower.join(" "));
        if lower != upper {
            _ = writeln!(svg, "<polyline points=\"{}\" {pen}/>", upper.join(" "));
            upper.reverse();
            let outline = [lower, upper].concat().join(" ");
            _ = writeln!(svg, "<polygon points=\"{outline}\" fill-opacity=\"0.18\" stroke=\"none\"/>");
        }
        for &(x, Bounds { lower, upper }) in points.iter().filter(|_| points.len() <= MOST_MARKS) {
            let (x, from, to) = (self.across(x), self.down(lower), self.down(upper));
            _ = if from - to < 1.0 {
                writeln!(svg, "<circle cx=\"{x:.2}\" cy=\"{from:.2}\" r=\"2\"/>")
            } else {
                writeln!(svg, "<path d=\"M{x:.2} {from:.2}V{to:.2}\" stroke-opacity=\"0.5\"/>")
            };
        }
    }
}

fn text(svg: &mut String, (x, y): (f64, f64), attributes: &str, content: &str) {
    let content = quick_xml::escape::escape(legal(content));
    _ = writeln!(svg, "<text x=\"{x:.2}\" y=\"{y:.2}\" {attributes}>{content}</text>");
}
