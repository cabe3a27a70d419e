// Every number was worked out and written ahead, in Python. This script only looks them up and draws the crowd.
(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const section = byId("explorer");
  const trials = JSON.parse(byId("trials").textContent);
  const [choice, threshold, prevalence] = ["trial", "threshold", "prevalence"].map(byId);
  const trial = () => trials[choice ? choice.selectedIndex : 0];
  const at = (stops, slider) => stops[Math.min(slider ? slider.value : 0, stops.length - 1)];
  const reading = (name) => at(at(trial().readings[name], threshold).split("|"), prevalence);
  const whole = (name) => Number(reading(name).replaceAll(",", "")) || 0; // "<1" draws nobody

  function drawCrowd(picture, columns) {
    const place = (person) => [Math.floor(person / columns), person % columns];
    let start = 0;
    for (const path of picture.children) {
      const end = start + whole(path.dataset.outcome);
      const [[top, left], [bottom, right]] = [place(start), place(end)];
      path.setAttribute("d", `M${left} ${top}H${columns}V${bottom}H${right}v1H0V${top + 1}H${left}z`);
      start = end;
    }
  }

  function update() {
    for (const each of section.querySelectorAll("[data-reading]")) each.textContent = reading(each.dataset.reading);
    for (const slider of [threshold, prevalence]) slider?.setAttribute("aria-valuetext", reading(slider.id));
    const [crowd, positives] = [byId("crowd"), byId("positives")];
    const columns = Math.round(Math.sqrt(2.5 * whole("people")));
    crowd.setAttribute("viewBox", `0 0 ${columns} ${Math.ceil(whole("people") / columns)}`);
    crowd.classList.toggle("dense", columns > 200);
    drawCrowd(crowd, columns);
    const { width, height } = positives.viewBox.baseVal;
    drawCrowd(positives, width);
    byId("enlarged").hidden = columns <= width || whole("positives") > width * height;
  }

  function startTrial() {
    if (threshold) {
      threshold.max = trial().readings.threshold.length - 1;
      threshold.value = trial().start;
    }
    update();
  }

  for (const control of section.querySelectorAll("[disabled]")) control.disabled = false;
  for (const slider of [threshold, prevalence]) slider?.addEventListener("input", update);
  choice?.addEventListener("change", startTrial);
  byId("reset").addEventListener("click", () => {
    prevalence.value = prevalence.defaultValue;
    startTrial();
  });
  startTrial();
})();
