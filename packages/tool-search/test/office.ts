import { strToU8, zipSync } from 'fflate';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const zip = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
const relations = (type, targets) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map((target, n) => `<Relationship Id="r${n}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** A Word file with this body. */
export const docxOf = (body) =>
  zip({
    'word/document.xml': `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });

/** A workbook of one sheet. Style 1 is a date, 2 a percentage, 3 five digits, 4 two decimals. */
export function xlsxOf(rows) {
  const xmlns = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const styles = [0, 14, 9, 164, 2].map((id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`);
  return zip({
    'xl/workbook.xml': `<workbook ${xmlns} xmlns:r="${RELATIONS}"><sheets><sheet name="Costs" sheetId="1" r:id="r0"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations('worksheet', ['worksheets/sheet1.xml']),
    'xl/styles.xml': `<styleSheet ${xmlns}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${xmlns}><sheetData>${rows}</sheetData></worksheet>`,
  });
}

/** A presentation of these titles, whose parts are numbered in the opposite order. */
export function pptxOf(...titles) {
  const xmlns = `xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATIONS}"`;
  const names = titles.map((_, n) => `slides/slide${titles.length - n}.xml`);
  const ids = titles.map((_, n) => `<p:sldId id="${256 + n}" r:id="r${n}"/>`);
  const slide = (title) =>
    `<p:sld ${xmlns}><p:cSld><p:spTree><p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${title}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`;
  return zip({
    'ppt/presentation.xml': `<p:presentation ${xmlns}><p:sldIdLst>${ids.join('')}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relations('slide', names),
    ...Object.fromEntries(names.map((name, n) => [`ppt/${name}`, slide(titles[n])])),
  });
}
