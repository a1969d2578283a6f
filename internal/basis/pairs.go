package basis

// Pairs of base:inflected forms. The words are common, and their forms differ in grammar
// alone: no noun here is often a verb, and no verb often a noun.
const (
	plurals = `
		animal:animals apple:apples artist:artists bird:birds bottle:bottles
		boy:boys bridge:bridges brother:brothers car:cars cat:cats
		child:children church:churches city:cities computer:computers country:countries
		customer:customers day:days doctor:doctors dog:dogs door:doors
		egg:eggs engine:engines event:events family:families flower:flowers
		friend:friends girl:girls horse:horses hospital:hospitals hotel:hotels
		idea:ideas island:islands language:languages machine:machines member:members
		method:methods mountain:mountains player:players problem:problems river:rivers
		road:roads school:schools soldier:soldiers song:songs student:students
		teacher:teachers tree:trees village:villages woman:women year:years`

	participles = `
		accept:accepting add:adding allow:allowing appear:appearing arrive:arriving
		ask:asking become:becoming believe:believing bring:bringing buy:buying
		carry:carrying choose:choosing come:coming consider:considering continue:continuing
		create:creating decide:deciding describe:describing destroy:destroying discuss:discussing
		eat:eating enjoy:enjoying enter:entering explain:explaining get:getting
		give:giving go:going grow:growing improve:improving join:joining
		keep:keeping listen:listening lose:losing make:making prepare:preparing
		protect:protecting provide:providing receive:receiving reduce:reducing remove:removing
		say:saying see:seeing sell:selling send:sending sing:singing
		sit:sitting speak:speaking take:taking tell:telling wear:wearing`

	pastTenses = `
		accept:accepted add:added agree:agreed allow:allowed appear:appeared
		arrive:arrived ask:asked become:became begin:began believe:believed
		bring:brought buy:bought carry:carried choose:chose come:came
		continue:continued create:created decide:decided describe:described die:died
		eat:ate enjoy:enjoyed enter:entered explain:explained fly:flew
		forget:forgot give:gave go:went grow:grew happen:happened
		hear:heard join:joined keep:kept know:knew make:made
		meet:met receive:received remain:remained say:said seem:seemed
		sell:sold send:sent sing:sang sit:sat speak:spoke
		take:took teach:taught tell:told wear:wore write:wrote`
)
