// Runs in the build only.
import { nameKey } from './spelling.ts';

/**
 * Names that a small town has as its own, but that mostly mean a far larger city: its local or
 * English name, or the usual one in a major language. The dump gives no language for a name, so this
 * is a model-labelled choice among the names on which a town and such a city meet.
 */
export const MOSTLY_THE_CITY = new Set(
  `Alexandreia, Ancône, Antwerp, Argel, Atenas, Bagdad, Berne, Boise City, Bologne, Burdeos, Damasco,
  Derna, Genova, Ginebra, Gothenburg, Howrah, Iraklion, Jerusalén, Kostyantynivka, Krasnyy Luch,
  Lemberg, Londres, Lucerna, Luxemburg, Madina, Manilla, Mansura, Marseilles, Meca, Moscú, Muenster,
  Mykolaiv, Nápoles, Posen, Roma, Samarkanda, San Antonio Texas, Santo Domingo de Guzmán, Sebastopol,
  Seville, Shatin, Solo, Strasburg, Volzhskiy`
    .split(',')
    .map(nameKey),
);
