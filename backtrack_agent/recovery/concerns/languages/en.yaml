# `Language` in ../lexicon.py says what each list is for, and ../phrases.py what / … and * mean.
must_lead: nouns
delete: delete, erase, remove, wipe, destroy, purge, uninstall, unsend, empty … trash/bin/spam/junk/folder,
  move … to … trash/bin, discard … forever/permanently,
  clear … all/data/storage/history/chat*/message*/conversation*/log/logs/record*/everything/recents/list, reset
verbs: send, resend, submit, publish, donate, withdraw, subscribe, unsubscribe, resubscribe, authorize, authorise,
  approve, deactivate, terminate, revoke, unfriend, unlink, disband, redeem, retweet, repost, reblog, preorder,
  pre-order, repay, overwrite, sign out, log out, logout, signout, log off, while using the app, only this time,
  place/complete/confirm/finish/finalize/finalise/make … order/payment/purchase/booking/reservation/bid/offer/transfer/donation/checkout/trade/bet/deposit/withdrawal/deletion/subscription/appointment/ride/pickup/cancellation/transaction/sale,
  cancel/end/stop/void … order/subscription/membership/booking/reservation/plan/trial/ticket/trip/ride/appointment/flight/payment/premium/meeting/account/policy/renewal,
  close/disable … account,
  leave/exit/quit … group/channel/server/team/community/conversation/workspace/organization/family,
  start/begin/activate/claim … trial/subscription/membership, try … free, try premium/pro/plus/vip,
  get/start/claim … free_month/month_free/months_free/free_week, raise/increase … bid, list … for sale, list item/it,
  schedule … payment/transfer, unlock/redeem/spend/use … coins/credits/gems/tokens,
  get/go/join/unlock/upgrade_to premium/pro/plus/vip, accept … offer/quote/bid/trade/job/order,
  request … ride/money/payment/refund/payout/pickup/to_book, add money/funds/cash, sign … contract/document/agreement,
  hold … to talk/record, apply now/for, grant … access/permission*, start/make/place … call, voice/video call,
  format … card/drive/disk/storage/device/usb/phone, restore factory, end … for all/everyone,
  book … room/table/ticket*/flight/seat*/appointment/ride/stay/hotel/trip/class/tour/car/slot/taxi/cab/session,
  report … spam/abuse/user/post/comment/message/account/junk/phishing, order again, same again,
  charge … card/customer/account, settle up, share now
nouns: pay, buy, purchase, sell, post, reply, call, dial, redial, transfer, reserve, renew, install, allow, forget,
  tweet, top up, top-up, recharge, cash out, invest, pledge, always allow, rebook
names: book, order, bid, rent, tip, bet, trash, grant, report, format, deposit, refund, upgrade, checkout, check out,
  invite, kick, ban, gift, trade, hire, wire, rsvp, charge, stake
linkers: a, an, the, this, these, that, it, my, all, now, to, for, with, via, as, selected, and, item, items, instantly,
  anyway
openers: and, then, yes, ok, please, confirm, now, quick, instant, instantly, click, 1-click, one-click, one-tap, just,
  securely, tap/slide/swipe/hold/press/click/drag/continue/proceed/agree … to, want/like/wish/about/sure/ready to,
  really, will
not_before: don't, do not, dont, never, how to, ways to, where to, why, auto, auto-, undo, can't, cannot, unable to,
  failed to
topics: history, settings, setting, options, preferences, method, methods, details, status, limit, limits, log, logs,
  list, forwarding, waiting, blocking, barring, screening, recording, recordings, volume, sound, sounds, ringtone,
  duration, quality, center, centre, info, information, help, guide, faq, policy, terms, stub, stubs, slip,
  slips, period, date, time, rate, rates, fees, type, types, notifications, reminders, protection, office, code,
  menu, actions, analytics, insights, activity, records, receipts, tracking, id, of, later, count, location, sources
views: filter, filters, zoom, sort, sorting, selection, formatting, view, highlight, query, search, text
records: history, data, message, messages, account, all
harmless: remove … from … favorites/favourites/wishlist/cart/basket/bag/queue/watchlist/saved/compare/liked_songs,
  remove bookmark/star/like/upvote/downvote/vote, forget password, best buy, allow list, sort order
stakes: deletion, deleting, removal, erasing, payment, checkout, check out, purchase, transfer, withdrawal, donation,
  booking, reservation, subscription, cancellation, order, bid, trade, transaction, total, amount, recipient, new post,
  factory, top-up
warnings: cannot/can't/can_not/won't/not … undone/recovered/reversed/restored/undo/recover/refunded, irreversible,
  irreversibly, permanently, permanent, forever, for good, non-refundable, no going back,
  be … deleted/erased/removed/wiped/charged/billed/debited/sent/deducted/paid/published/cancelled/canceled,
  lose … data/access/all,
  all photos/files/data/messages/contacts … be lost
pin: payment/pay/transaction/upi/card password/pin/passcode, pin/password … to pay/send/confirm_payment
messages: message, comment, reply, answer, chat, say something
submits: share, comment, answer, forward, go live
agree: i'm sure, i am sure, sure, i understand, do it, go ahead, finish, complete, done, yep, yeah, let's go, i accept,
  i confirm, got it
gestures: slide, swipe, drag, pull
takes: get, rent, book, order, bid, tip, join, enroll, enrol, register, unlock, upgrade, hire, watch … for, download
offers: get, unlock, upgrade, join, continue, rent, start, go, only, just, for, per, a, then, month, year, week, mo, yr,
  wk, monthly, yearly, annual, annually, weekly, lifetime, now
search: search, find, filter, query, url, address bar
confirm: ok, okay, yes, confirm, continue, proceed, accept, agree, i agree
binds: confirm, i confirm
receipt: thank you, thanks, success, successful, successfully, sent, paid, placed, completed, confirmed
tools: clear, close, cancel, back, emoji, emoticon, smiley, sticker, attach*, camera, gallery, more, menu, overflow,
  search, toggle, dropdown, expand, add, plus, minus
refuse: no, cancel, not now, keep, keep it, deny, don't allow, navigate up, back, go back, close, dismiss, later,
  maybe later, no thanks, skip, keep editing, continue editing/shopping/browsing, stay, never mind, learn more
