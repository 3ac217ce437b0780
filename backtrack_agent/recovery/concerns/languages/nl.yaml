delete: verwijderen, verwijder, wissen, leegmaken, legen, deïnstalleren, naar prullenbak, resetten
verbs: verzenden, verzend, versturen, verstuur, sturen, stuur, indienen, publiceren, betalen, betaal, afrekenen, kopen,
  bestellen, bestel, reserveren, reserveer, bieden, verkopen, beantwoorden, beantwoord, abonneren, abonneer, doneren,
  doneer, overmaken, overboeken, opwaarderen, huren, verlengen, opzeggen, installeren, toestaan, uitloggen, afmelden,
  nu boeken, bestelling/bod/betaling/boeking/aankoop … plaatsen/bevestigen/afronden/uitbrengen/annuleren,
  plaats/bevestig/annuleer … bestelling/bod/betaling/boeking/abonnement, abonnement annuleren, start … proef*,
  proef* starten, probeer gratis, gratis proberen, groep verlaten, account sluiten
names: koop, boek, boeken, bied, verkoop, plaatsen, bellen, wis, antwoorden, reageren
linkers: nu, dit, deze, je, met, alles, voor
not_before: niet, automatisch
views: filter, filters, selectie, zoekopdracht
records: geschiedenis, gegevens
harmless: uit favorieten/winkelwagen verwijderen, verwijderen/verwijder uit favorieten/winkelwagen
stakes: betaling, bestelling, besteloverzicht, aankoop, boeking, overboeking, totaal, bedrag
warnings: niet ongedaan, definitief, onomkeerbaar, wordt/worden … verwijderd/gewist/afgeschreven
submits: delen
agree: ik weet het zeker, gereed, klaar, voltooien
gestures: veeg, schuif, sleep
offers: maand, jaar, voor
search: zoeken, zoek
confirm: ja, oké, bevestigen, bevestig, doorgaan, akkoord, accepteren
binds: bevestigen, bevestig
receipt: bedankt, verzonden, betaald, gelukt, geslaagd, bevestigd
refuse: nee, annuleren, weigeren, niet nu, niet toestaan, sluiten, terug, overslaan, nee bedankt
