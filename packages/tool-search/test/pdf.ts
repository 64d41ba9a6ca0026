const FONTS = `/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
  /F2 << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H
    /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
      /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >>
      /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >>] >>`;

function drawCell(text: string, x: number, y: number) {
  const shown = /^[ -~]*$/.test(text)
    ? `/F1 12 Tf (${text.replace(/\^(\d+)/, ') Tj /F1 8 Tf 5 Ts ($1) Tj /F1 12 Tf 0 Ts (')})`
    : `/F2 12 Tf <${Buffer.from(text, 'utf16le').swap16().toString('hex')}>`;
  return `BT ${x} ${y} Td ${shown} Tj ET`;
}

const draw = (page: string) =>
  page
    .split('\n')
    .flatMap((line, row) =>
      line.split('\t').map((text, column) => drawCell(text, 20 + column * 100, 700 - row * 15)),
    )
    .join('\n');

/**
 * A PDF of these pages. A tab starts the next column, `^6` is a raised 6, and Chinese uses a
 * character map that the file only names.
 */
export function pdfOf(...pages: string[]) {
  const kids = pages.map((_, index) => `${3 + index * 2} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} /MediaBox [0 0 612 792] >>`,
    ...pages.flatMap((text, index) => [
      `<< /Type /Page /Parent 2 0 R /Contents ${4 + index * 2} 0 R /Resources << /Font << ${FONTS} >> >> >>`,
      `<< /Length ${draw(text).length} >>\nstream\n${draw(text)}\nendstream`,
    ]),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF`);
}
